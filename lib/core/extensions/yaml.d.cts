export function loadYaml(): typeof import('js-yaml');
