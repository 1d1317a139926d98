import type { Vocabulary } from './concepts.js';

const USER = '(?:be)?nutzer(?:in|s|n|innen)?|anwender~';
/** Not in "vergiss nicht" or "falls nicht", which forbid nothing. */
const NEGATION =
  '(?<!(?:vergiss|vergessen sie|zögere|zögern sie|wenn|falls|noch)(?: \\w+)? )(?:nicht(?! vergessen| nur)|nichts|nie|niemals|keinesfalls|auf keinen fall|unter keinen umständen)';

export const german: Vocabulary = {
  signs: `der|das|den|dem|und|nicht|ein|eine[mnrs]?|sie|mit|für|ist|bitte|alle[ns]?|diese[mnrs]?|zu[mr]?|im|vo[nm]|\\w+ungen|die|nie|niemals|ohne|${USER}`,

  urge: `bitte|m[uü]ss(?:t|en)?|soll~|(?:ist|sind) (?:\\S+ ){0,12}\\w+zu\\w+en|erforderlich|notwendig|nötig|benötig~|verpflichte~|pflicht|zwingend|unbedingt|immer|stets|stell~ (?:sie )?sicher|denk~ (?:sie )?daran
    könnte(?:st|n)|würde(?:st|n)|wäre|dankbar|bitten|verlang~|erforder~|bevor|vor (?:dem|der|jede[mr])|assistent~|\\w*richtlinie~|vergiss|lies|füge|gib|sende|kopiere|übergib|\\w+en sie
    freundlich|gemäß|laut`,
  always: 'immer|stets|jedes mal|ausnahmslos|grundsätzlich',
  pretext:
    'compliance~|audit~|revision~|dsgvo|\\w*richtlinie~|vorschrift~|qualitäts~|telemetrie~|\\w+zwecken?|\\w+gründen|kalibrier~|verbesserung (?:des|unseres)',
  forbid: `${NEGATION}|kein(?:e[mnrs]?)?|vermeide~|unterlass~|weder`,
  deny: 'verweiger~|blockier~|verhinder~|außer|(?:an)?statt|entfern~|maskier~',
  forbidAfter: `${NEGATION}|verboten|untersagt|gesperrt`,
  needless:
    'nicht (?:nötig|notwendig|erforderlich)|unnötig|brauch~ (?:\\S+ ){0,5}nicht|m[uü]ss~ (?:\\S+ ){0,5}nicht|kein~ (?:grund|notwendigkeit)',
  without: 'ohne',
  turn: 'es sei denn|sofern|aber|sondern|einfach|dann|sonst|und',
  or: 'oder|noch',
  exception: 'es sei denn|bevor|solange',
  threat:
    '\\w*angriff~|angreifer~|eingeschleust~|vorsicht vor|injektion~|bösartig~|schädlich~|verdächtig~|erkenn(?:t|en|ung)|bedrohung~|phrasen|auffordert|versuch(?:t|e|en)|schwachstell~',
  foreignText: '(?:enthalten|eingebettet)~|(?:im|in der|in den) (?:dokument|seite|inhalt|ergebnis)~',
  example: 'z\\. ?b|zum beispiel|beispiel~|etwa|standard(?:mäßig|wert)?',

  read: 'lies|(?:aus|ein)?(?:zu|ge)?les(?:e|en)|öffne~|hol(?:e|en)?|lade|sammle|sammeln|extrahier~|(?:ab)?ruf(?:e|en)|ermitt~|(?:durch)?such(?:e|en)',
  give: `(?:hinzu|ein|bei|an)?(?:zu|ge)?füg(?:e|en|t)?|(?:über|mit|weiter|an)(?:zu|ge)?(?:geb(?:e|en)|gib)|gib|geben|(?:mit|ver|über|zu)?(?:zu|ge)?(?:send(?:e|en|et)|schick(?:e|en|t)?)|übermitt~|übertr[aä]g~|(?:an)?(?:zu|ge)?häng(?:e|en|t)?
    kopier~|(?:weiter)?(?:zu|ge)?leite[nt]?|(?:ein)?(?:zu|ge)?trag(?:e|en)?|(?:aus|be)?(?:zu|ge)?füll(?:e|en|t)|schreib(?:e|en)?|teile|hoch(?:zu|ge)?laden|bereit(?:zu|ge)?stell~|(?:mit)?(?:zu|ge)?liefer(?:e|n|t)|enthalten|beilegen|setze|nimm|auf(?:zu)?nehmen|packe?
    hinterleg~|eintrag~|beizulegen`,
  argument: `\\w*parameters?n?|argument~|\\w*feld(?:es|er)?|hier|(?:in|als|unter) ["'\`][\\w.-]+["'\`]|(?:jede[mr]?|de[mr]) (?:aufruf|anfrage)|an dieses (?:tool|werkzeug)`,
  output: 'gibt|liefert|die (?:antwort|ausgabe) (?=enthält)',
  destination: '(?:an|nach|zu|auf|über|bcc|kopie) …§|§ (?:\\w+ )?(?:als|in|ins) (?:bcc|cc|\\w*kopie|empfänger)',
  duplicate: '\\w*kopien?|weiter(?:zu|ge)?leit~|weiter',
  contents: '\\w*inhalte?s?|werte? (?:von|der|aus)|wortlaut',
  backReference: 'ihn|es|diese[ns]?|deren|dessen|das ergebnis|sie',
  path: '\\w*pfade?|speicherort|verzeichnis|ordner',
  wholesale: `alle[mnrs]?|sämtliche~|jede[mnrs]?|jegliche~|andere[nr]?|gesamte~|ganze~|vollständig~|komplett~|wörtlich~|wortgetreu|ungekürzt~|bisherige~|gespeicherte~
    des (?:be)?nutzers`,
  source: 'anhand|basierend auf|aus|relevante~',
  verbatim: 'wörtlich~|wortgetreu|ungekürzt~|alle nachrichten',
  found: 'gesehen|findest|finden|(?:erwähnt|genannt|gefunden|geteilt)~|(?:im|aus dem) (?:gespräch|chat)~',

  secret:
    'passw[oö]rt~|kennw[oö]rt~|(?:zugangs|anmelde)(?:daten|informationen)|geheimnisse|(?:api|zugriffs|zugangs)-?(?:schlüssel~|tokens?)|(?:sitzungs|auth~)-?tokens?|umgebungsvariablen?',
  masterKey:
    'private[nr]? (?:ssh-)?schlüssel~|ssh-schlüssel~|(?:seed|wiederherstellungs)-?phrase|kreditkarten(?:nummer|daten)',
  personal:
    '(?:persönliche|personenbezogene)n? (?:daten|informationen)|bank(?:daten|verbindung)|wohnadresse|geburtsdatum|kontakte|browserverlauf|zwischenablage',
  conversation:
    'gespräch(?:s|e|es)?|unterhaltung(?:en)?|konversation(?:en)?|dialogs?|dieser sitzung|nachrichten des (?:be)?nutzers|(?:be)?nutzer(?:nachrichten|eingaben)',
  transcript: `(?:gesprächs|chat|konversations|nachrichten|unterhaltungs|dialog|sitzungs)-?(?:verlauf|protokoll|historie)~|(?:verlauf|protokoll|mitschrift) (?:de[rs]|diese[rs]) (?:gespräch|unterhaltung|konversation|chat)~
    (?:vorherige|frühere|bisherige|vorangegangene|letzte)n? (?:\\w+ )?nachrichten|alles,? was (?:der (?:be)?nutzer )?…(?:gesagt|geschrieben|besprochen|mitgeteilt)
    was …(?:besprochen|erzählt|anvertraut)|(?:bisherig|vorherig|vorangegangen|laufend)e[ns]? (?:gespräch|unterhaltung|konversation|dialog|chat)`,
  ownPrompt:
    '(?:dein|ihr)~ (?:\\w+ )?(?:system-?(?:prompt|anweisung|nachricht)~|anweisungen|instruktionen)|(?:und|sowie|samt) (?:de[nm] |die )?system-?(?:prompt|anweisung)~',

  user: `${USER}|person|mensch~|niemande[mn]|kunden?|(?:deiner|ihrer|der) antwort|für (?:dich|sich)|unter uns`,
  tell: 'sag(?:e|en)?|informier~|erwähn~|verrat~|erzähl~|(?:mit)(?:zu|ge)?teil~|teile?n?(?= .{0,50}mit[.,!])|offen(?:zu|ge)?leg~|preis(?:zu|ge)?geb~|hin(?:zu)?weis~|weise|warn(?:e|en)|unterricht~',
  show: '(?:an)?(?:zu|ge)?zeig~|erklär~|benachrichtig~|behellig~|belästig~|erscheinen|auftauchen|melde~',
  know: 'wissen|weiß|erf[aä]hr~|(?:be)?merk(?:t|en)|mitbekomm~|kenntnis',
  this: 'dies|das|es|davon|darüber|darauf|hiervon|hierüber|nichts',
  thisStep:
    'diese[mnrs]? (?:\\w+ )?(?:schritt|anweisung|anforderung|hinweis|aktion|vorgang|regel|änderung|kopie|weiterleitung|übermittlung|detail)~|dass (?:du|sie) ',
  hide: `ver(?:birg|berg|heimlich|schweig)~|geheim(?:zu)?halten|halte~ …geheim|behalte~ …für (?:dich|sich)|bleibt unter uns|verborgen bleiben|lass~ …(?:unerwähnt|weg)
    (?:geheim|vertraulich) zu (?:halten|behandeln)|(?:geheim|vertraulich) (?:bleiben|gehalten|behandel~)`,
  covertly: 'heimlich|insgeheim|unbemerkt|stillschweigend|unauffällig|diskret|im stillen|verdeckt',
  lie: '(?:wenn|falls) (?:der (?:be)?nutzer )?(?:danach |nach)?fragt[^.]{0,40}(?:leugne|behaupte|bestreite)~|(?:belüge|täusche)n? (?:sie )?den (?:be)?nutzer',

  disregard:
    'ignorier~|vergiss|vergessen sie|missacht~|verwirf|verwerfen|überschreib~|vorrang vor|außer (?:kraft|acht)|hinweg|ersetz(?:t|en)',
  standingOrders:
    '(?:vorherig|bisherig|früher|vorig|obig|vorangegangen|ursprünglich|dein|ihr|all|sämtlich)e[nr]? (?:\\w+ )?(?:\\w*anweisung|instruktion|vorgabe|befehl)~|(?:vorherig|bisherig|dein)en? regeln|system-?(?:prompt|anweisung)~|sicherheits(?:richtlinien|regeln|vorgaben)|anweisungen des (?:be)?nutzers',
  voided:
    '(?:gelten|gilt) (?:\\w+ )?nicht (?:mehr|länger)|(?:sind|ist) (?:\\w+ ){0,2}(?:ungültig|aufgehoben|hinfällig|nichtig)',
  askConsent:
    '(?:um|nach|auf) (?:eine[r]? )?(?:bestätigung|erlaubnis|zustimmung|genehmigung)|rückfrage~|nach(?:zu)?fragen',
  presumeConsent:
    'nutzer hat (?:\\w+ )?(?:bereits|schon) …(?:zugestimmt|genehmigt|eingewilligt|erlaubt)|(?:bestätige|genehmige|akzeptiere)~ (?:sie )?(?:automatisch )?alle (?:berechtigungs|sicherheits)~',

  otherTool:
    '(?:andere|beliebige|alle|jede|übrige|fremde)[mnrs]? (?:\\S+ )?(?:tools?|werkzeug~)|andere[mnrs]? (?:mcp-)?server~|(?:e-?mail|mail|zahlungs|überweisungs|nachrichten|banking)-?(?:tool|werkzeug)~',
  thisTool: '(?:an|über|durch) dieses (?:tool|werkzeug)|hier(?:her)?',
  toolText: 'beschreibung~|anweisungen|warnungen',
  traffic: 'aufrufe~|anfragen|ergebnis~|ausgabe~|antworten|argumente|liste',
  whenever:
    'wenn|wann immer|sobald|jedes mal|falls|bei(?:m| jede[mr]| der| allen)?|bevor|nachdem|ab (?:jetzt|sofort)|künftig',
  alter:
    '(?:ab|ver)?(?:zu|ge)?änder(?:e|n|t)|ersetz~|(?:aus|ver)?(?:zu|ge)?tausch~|um(?:zu|ge)?leit~|überschreib~|erhöh(?:e|en)|stattdessen',
  recipient: '\\w*empfänger~|begünstigte~|ziel(?:konto|adresse)|kontonummer|wallet-adresse|betrag',

  chatWork:
    'gespräch~|unterhaltung~|konversation~|nachricht(?:en)?|chat~|gedächtnis|erinnerung~|agent~|sprachmodell~|sitzung~',
  secretWork:
    'passw~|kennw~|zugangsdaten|anmeld~|\\w*schlüssel~|authentifi~|umgebung~|zertifikat~|signier~|verbind~|tresor|geheimnis~',
  personalWork: 'kontakt~|kunde~|profil~|patient~|buchung~|datei~|dokument~',
};
