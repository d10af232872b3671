// The shapes that the modules share. Only the type checker reads this file.

type Words = typeof import("./locales/en.js").words;

interface Variant {
  id: string | null;
  sku: string | null;
  options: Record<string, string>;
  price: string | null;
  was_price: string | null;
  in_stock: boolean | null;
}

interface Product extends Pick<Variant, "price" | "was_price" | "in_stock"> {
  id: string;
  title: string;
  brand: string | null;
  currency: string | null;
  url: string | null;
  image: string | null;
  variants: Variant[];
}

interface Answer {
  products: Product[];
  suggestions: string[];
  links: { label: string; url: string }[];
  language: string;
}

interface Turn extends Answer {
  id: string;
  reply: string;
}

interface Said extends Answer {
  id: string;
  role: "user" | "assistant";
  text: string;
  expires_at: string;
}

interface Memory {
  transcript: Said[];
  subject: { text: string; expires_at: string } | null;
  facts: Record<string, string>;
  facts_expire_at: Record<string, string>;
  summary: { text: string; expires_at: string } | null;
  reference: string;
  remember: boolean;
  keep_facts: boolean;
  expires_at: string;
  now: string;
}

interface Shop {
  name: string;
  language: string;
  greeting: string;
  suggestions: string[];
  privacy_url: string | null;
  memory: "subject" | "layered";
  clocks: { transcript: number; session: number; anonymise: number };
}

/** What the browser keeps of a session. */
interface Pass {
  token: string;
  reference: string;
  remember: boolean;
  expires_at: string;
  /** How far the server's clock is ahead of this device's, in milliseconds. */
  ahead: number;
}

/** What the loader hands to the panel. A cached loader may meet a newer panel, so only add to it. */
interface Embed {
  /** The address of this store's routes. */
  api: string;
  shop(): Promise<Shop>;
  /** The prefix of this store's keys in the browser's storage. */
  key: string;
  locale: string;
  options: DOMStringMap;
  frame: HTMLElement;
  launcher: HTMLButtonElement;
  /** The page's last call of `shopmem.consent`. */
  granted?: boolean;
}

interface Shopmem {
  open(): Promise<void>;
  close(): Promise<void>;
  send(text: string): Promise<Turn | undefined>;
  consent(granted: boolean): Promise<void>;
  forget(): Promise<void>;
}

interface CartNotice {
  code?: string;
  message: string;
}

interface Window {
  shopmem?: Shopmem;
  Shopify?: {
    routes?: { root: string };
    actions?: {
      updateCart?(change: object): Promise<{ userErrors?: CartNotice[]; warnings?: CartNotice[] }>;
    };
    loadFeatures?(features: object[], loaded: (error: unknown) => void): void;
    customerPrivacy?: { preferencesProcessingAllowed?(): boolean };
  };
  jQuery?(target: Element): { trigger(event: string): void };
  wp_has_consent?(category: string): boolean;
  wp_consent_type?: string;
  waitfor_consent_hook?: unknown;
}
