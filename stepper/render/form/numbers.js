
// The value of "5,74", "7/2", "2√3" or "π/4", or NaN. It places a drawing, or is looked up in a key.
function number(text) {
  const spelled = String(text ?? "")
    .replace(/[½¼¾]/g, "($&)")
    .replace(/10(⁻?[²³¹⁰-⁹]+)/g, (_, power) => `10^${power.normalize("NFKC")}`)
    .replace(/[²³¹⁰-⁹]/g, "?") // or 2² would become 22
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–‐‑‒]/g, "-")
    .replace(/[×·⋅]/g, "*")
    .replace(/[÷⁄∕]/g, "/")
    .replace(/(\d)[ '’](?=\d{3}(?!\d))/g, "$1")
    .replaceAll("sqrt", "√")
    .replaceAll("pi", "π");
  const tokens = spelled.match(/[\d.,]+(?:e[+-]?\d+)?|\S/g) ?? [];
  const nextIs = (signs) => tokens.length > 0 && signs.includes(tokens[0]);
  const take = (signs) => nextIs(signs) && tokens.shift();
  const signed = (read) => (take("+-") === "-" ? -read() : read());

  function sum() {
    let value = signed(product);
    while (nextIs("+-")) value += signed(product);
    return value;
  }
  function product() {
    let value = power();
    while (take("*") || nextIs("√π")) value *= power();
    return take("/") ? value / power() : value;
  }
  function power() {
    const base = atom();
    return take("^") ? base ** signed(power) : base;
  }
  function atom() {
    if (take("√")) return Math.sqrt(atom());
    if (take("π")) return Math.PI;
    if (!take("(")) return Number(tokens.shift()?.replace(",", "."));
    const value = sum();
    return take(")") ? value : NaN;
  }
  const value = tokens.length > 120 ? NaN : sum() / (take("%") ? 100 : 1);
  return tokens.length || !Number.isFinite(value) ? NaN : value;
}

// Four digits of a given value. Where lists are parted by semicolons, the comma is the decimal mark.
function shortly(value, form) {
  return String(Number(value.toPrecision(4))).replace("-", "−").replace(".", form.separator === "; " ? "," : ".");
}
