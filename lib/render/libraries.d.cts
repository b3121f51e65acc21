export function loadStringWidth(): typeof import('string-width');
export function loadMarked(): typeof import('marked');
export function loadDiff(): typeof import('diff');
export function loadTokenizer(): typeof import('sugar-high/core');
export function loadLanguages(): typeof import('sugar-high/lang');
