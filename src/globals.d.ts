/** A hash of the source, set by the build, so that no cache outlives the code that wrote it. */
declare const BUILD_ID: string;
declare const PACKAGE_VERSION: string;
