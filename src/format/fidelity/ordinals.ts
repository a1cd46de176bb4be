// The words that number the parts of a document.

/** What is numbered, as in "Article 2". */
export const DIVISIONS = [
  "no. step section sec. article art. chapter part phase stage rule clause item appendix annex paragraph para. point",
  "nr. schritt abschnitt absatz abs. artikel kapitel teil regel punkt ziffer anlage étape chapitre partie règle titre",
  "paso artículo sección capítulo regla cláusula apartado título anexo passo etapa artigo seção parágrafo inciso",
  "articolo sezione fase capo comma punto stap hoofdstuk steg trin vaihe luku krok rozdział článek čl. članak korak",
  "pasul articolul lépés шаг статья ст. раздел глава пункт п. этап крок стаття розділ чл. adım madde bölüm",
  "bước điều chương mục phần khoản langkah pasal bab ayat hatua hakbang βήμα άρθρο κεφάλαιο चरण भाग धारा अनुच्छेद खंड नियम अध्याय ধাপ ধারা",
  "المادة مادة الخطوة الفصل البند الباب القسم ماده مرحله بند שלב סעיף פרק ข้อที่ ข้อ หมวดที่ หมวด ขั้นตอนที่ ขั้นที่ บทที่ มาตรา",
  "步骤 步驟 手順 ステップ その 단계",
].flatMap((row) => row.split(" "));

/** The first few are enough. A longer series is told by its shape. */
const ORDINALS = [
  "(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last)(?:ly)?|one|two|three|four|five|six|seven",
  "(?:erst|zweit|dritt|viert|fünft|sechst|siebt)e(?:ns|r|s)?|(?:eer|twee|der|vier|vijf|zes)(?:ste|de)",
  "(?:premi|deuxi|troisi|quatri|cinqui|sixi)(?:er|ère|ème)(?:ment)?|unique",
  "(?:prim|primer|primeir|segund|second|tercer|terceir|terti|terz|[cq]uart|quint|se[xs]t|s[eé]p?t?tim|o[cit]tav|noven|d[eé]cim|[uú]nic)[oa]",
  "(?:во?-)?(?:перв|втор|треть?|четв[её]рт|пят|шест)(?:ый|ой|ий|ая|ое|ых|их|е|я)|(?:pierwsz|drug|trzec|czwart|piąt)i?[eya]?",
  "(?:birinci|ikinci|üçüncü|dördüncü|beşinci)(?:s[iü])?|pertama|ke(?:satu|dua|tiga|empat|lima)|thứ (?:nhất|hai|ba|tư|năm)",
  "(?:πρώτ|δεύτερ|τρίτ|τέταρτ|πέμπτ)ον?|(?:पहल|दूसर|तीसर|चौथ|पाँचव)[ाीे]ं?",
  "(?:ال)?(?:[أا]ول|ثاني|ثالث|رابع|خامس|سادس|سابع|ثامن|تاسع|عاشر)[ىة]?|دوم|سوم|چهارم|(?:ראשו[ןנ]|שני|שלישי|רביעי|חמישי)[תה]?|ראשית",
].join("|");

const DIVISION = DIVISIONS.join("|").replaceAll(".", "\\.");

/** A number in words at the start of a line, set off from the text: "PRIMERO.-", "Step two:", "Zweiter Teil". */
export const SPELLED_NUMBER = new RegExp(
  `^(?:(?:${DIVISION}|po|ten) (?:${ORDINALS})(?:$|(?=[*:.,)]| [-–—(]))|(?:${ORDINALS})(?: (?:${DIVISION})$|(?: (?:${DIVISION}))?(?=[*:.)]|, | [-–—])))`,
  "iu",
);
