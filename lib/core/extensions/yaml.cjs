// Loading is synchronous, and most front matter needs no YAML parser.
// Not a .cts file: under tsx on Node 20, that kind cannot require an ES module that has imports.
let library;

exports.loadYaml = () => {
  library ??= require('js-yaml');
  return library;
};
