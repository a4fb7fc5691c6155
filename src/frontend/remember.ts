// Callers share each answer, and must not change it.

const MOST_TEXTS = 5000;

/** `work`, done once for each object. The object must not change afterwards. */
export function perObject<Key extends object, Answer>(work: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new WeakMap<Key, Answer>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key) as Answer;
  };
}

/** `work`, for texts such as class names that come up again in every file. Only the latest answers are kept. */
export function perText<Answer extends object | string>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    let answer = answers.get(text);
    if (answer === undefined) {
      if (answers.size >= MOST_TEXTS) answers.clear();
      answer = work(text);
      answers.set(text, answer);
    }
    return answer;
  };
}
