/** Prices, dates and lengths of time as the shopper's locale writes them. */
export class Format {
  /**
   * @param {string} locale As the page declares it, which may be no valid tag.
   * @param {string} language The interface's.
   */
  constructor(locale, language) {
    try {
      this.locale = new Intl.Locale(locale).language === language ? locale : language;
    } catch {
      this.locale = language;
    }
  }

  /**
   * @param {string} amount
   * @param {string | null} currency
   */
  money(amount, currency) {
    /** @param {Intl.NumberFormatOptions} options */
    const written = (options) =>
      Number(amount).toLocaleString(this.locale, { trailingZeroDisplay: "stripIfInteger", ...options });
    if (!currency || !/^[A-Z]{3}$/.test(currency)) return written({ minimumFractionDigits: 2 });
    const narrow = written({ style: "currency", currency, currencyDisplay: "narrowSymbol" });
    // "฿95" reads better than "THB 95", but many currencies share a bare "$", "¥" or "kr".
    return /[$¥]|kr/.test(narrow) ? written({ style: "currency", currency }) : narrow;
  }

  /** @param {string} moment */
  date(moment) {
    return new Date(moment).toLocaleString(this.locale, { dateStyle: "medium", timeStyle: "short" });
  }

  /** @param {number} seconds */
  duration(seconds) {
    /** @type {[string, number][]} */
    const units = [
      ["day", 86400],
      ["hour", 3600],
      ["minute", 60],
    ];
    const [unit, size] = units.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
    return Math.ceil(seconds / size).toLocaleString(this.locale, {
      style: "unit",
      unit,
      unitDisplay: "long",
    });
  }
}

/**
 * Puts a value in the `{}` of a phrase.
 * @param {string} phrase
 * @param {string | number} value
 */
export function put(phrase, value) {
  return phrase.replace("{}", () => `${value}`);
}
