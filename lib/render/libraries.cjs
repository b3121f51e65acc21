// Drawing is synchronous, so the libraries that most frames never need are required on first use.
// Not a .cts file: under tsx on Node 20, that kind cannot require an ES module that has imports.
exports.loadStringWidth = () => require('string-width');
exports.loadMarked = () => require('marked');
exports.loadDiff = () => require('diff');
exports.loadTokenizer = () => require('sugar-high/core');
exports.loadLanguages = () => require('sugar-high/lang');
