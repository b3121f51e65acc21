export function loadYaml(): typeof import('js-yaml');
export function loadJsonTree(): typeof import('jsonc-parser');
