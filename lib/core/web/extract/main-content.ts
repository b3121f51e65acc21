import { Parser } from 'htmlparser2';

/** Deeper elements give only their text, which keeps later recursion shallow. */
const MAX_KEPT_DEPTH = 100;
/** The parser's work for each tag grows with the depth. */
const MAX_DEPTH = 5000;

const UNREAD = /^(script|style|noscript|template|svg|canvas|iframe|object|nav|dialog|select|title|annotation)$/;
const UNREAD_ROLE = /^(navigation|search|banner|contentinfo|complementary|dialog|menu|menubar)$/;
/** Part of the text inside an article; around it, part of the site. */
const MARGINAL = /^(aside|footer)$/;
const ROW_GROUP = /^(thead|tbody|tfoot)$/;
/** A table that holds these lays out a page. */
const TOO_BIG_FOR_A_CELL = /^(table|pre|h[1-6])$/;

export interface PageElement {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: PageNode[];
  /** Characters of text, and one for each element, all the way down. */
  size: number;
  holdsBlocks?: boolean;
}
export type PageNode = PageElement | string;

export interface MainContent {
  title: string;
  /** What `<base>` says. */
  base?: string;
  content: PageElement;
}

interface Frame {
  tag: string;
  /** Where the children go; nowhere for what is not read. */
  element?: PageElement;
  inArticle: boolean;
}

/** The part of a page that a reader came for, as a balanced tree of bounded depth. */
export function mainContent(html: string): MainContent {
  const root: PageElement = { tag: 'div', attributes: {}, children: [], size: 0 };
  const page: MainContent = { title: '', content: root };
  const outermost: Frame = { tag: '', element: root, inArticle: false };
  const open: Frame[] = [];
  const mains: PageElement[] = [];
  const articles: PageElement[] = [];
  const current = (): Frame => open.at(-1) ?? outermost;

  const parser = new Parser({
    onopentag(tag, attributes) {
      if (open.length >= MAX_DEPTH) throw new Error(`its elements are nested more than ${MAX_DEPTH} deep`);
      if (tag === 'base') page.base ??= attributes.href;
      const parent = current();
      const isMain = tag === 'main' || attributes.role === 'main';
      const frame = { ...parent, tag, inArticle: parent.inArticle || isMain || tag === 'article' };
      if (!parent.element || isUnread(tag, attributes, parent)) frame.element = undefined;
      else if (open.length >= MAX_KEPT_DEPTH) append(parent.element, ' ');
      else if (!ROW_GROUP.test(tag)) {
        frame.element = { tag, attributes, children: [], size: 1 };
        if (isMain) mains.push(frame.element);
        else if (tag === 'article') articles.push(frame.element);
      }
      open.push(frame);
    },
    ontext(text) {
      const { tag, element } = current();
      if (element) append(element, text);
      else if (tag === 'title' && (open.at(-2) ?? outermost).element) page.title += text;
    },
    onclosetag() {
      const element = open.pop()?.element;
      const parent = current().element;
      if (!element || !parent || element === parent) return;
      append(parent, element);
      parent.holdsBlocks ||= element.holdsBlocks || TOO_BIG_FOR_A_CELL.test(element.tag);
    },
  });
  parser.end(html);

  // A mark that covers little of the page is on a teaser, or on a shell that scripts would fill.
  const covering = (share: number) => (element: PageElement) => element.size > root.size * share;
  const main = mains.length === 1 ? mains.find(covering(0.1)) : undefined;
  const article = articles.length === 1 ? articles.find(covering(0.5)) : undefined;
  return { ...page, content: main ?? article ?? root };
}

function isUnread(tag: string, attributes: PageElement['attributes'], parent: Frame): boolean {
  const { role = '', style = '', hidden } = attributes;
  return (
    UNREAD.test(tag) ||
    UNREAD_ROLE.test(role) ||
    (MARGINAL.test(tag) && !parent.inArticle) ||
    (tag === 'button' && !/^h\d$/.test(parent.tag)) ||
    // A page may hide its whole body until a script has run.
    (!/^(html|body)$/.test(tag) &&
      ((hidden !== undefined && hidden !== 'until-found') ||
        attributes['aria-hidden'] === 'true' ||
        /display:\s*none/i.test(style)))
  );
}

function append(parent: PageElement, node: PageNode): void {
  const { children } = parent;
  const last = children.at(-1);
  if (typeof node === 'string' && typeof last === 'string') children[children.length - 1] = last + node;
  else children.push(node);
  parent.size += typeof node === 'string' ? node.trim().length : node.size;
}
