// The bin. From 22.8, Node can keep what it compiles for the next run, but only for files that
// are loaded after it is asked to.
require("node:module").enableCompileCache?.();
require("./cli.cjs");
