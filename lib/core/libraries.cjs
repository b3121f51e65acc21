// Libraries that synchronous code needs only now and then: for unusual front matter, and for a broken file's line.
// Not a .cts file: under tsx on Node 20, that kind cannot require an ES module that has imports.
exports.loadYaml = () => require('js-yaml');
exports.loadJsonTree = () => require('jsonc-parser');
