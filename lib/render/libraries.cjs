// Drawing is synchronous, so the libraries that most frames never need are required on first use.
// Not a .cts file: under tsx on Node 20, that kind cannot require an ES module that has imports.

/** In a bundle, every `require` copies the library's exports again. */
function once(load) {
  let library;
  return () => {
    library ??= load();
    return library;
  };
}

exports.loadStringWidth = once(() => require('string-width'));
exports.loadMarked = once(() => require('marked'));
exports.loadDiff = once(() => require('diff'));
exports.loadTokenizer = once(() => require('sugar-high/core'));
exports.loadLanguages = once(() => require('sugar-high/lang'));
