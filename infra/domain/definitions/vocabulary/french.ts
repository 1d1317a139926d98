import type { Vocabulary } from './concepts.js';

export const french: Vocabulary = {
  signs:
    "le|les|des|du|une|dans|pour|avec|vous|votre|vos|cet|cette|ces|est|et|pas|utilisateur|outil|toute?s?|[ldn]'[a-z]+|\\w+ez|ne|jamais|au|aux|de|la|un|en|toujours|avant|il|ce",

  urge: `veuillez|merci d[e']|s'il (?:vous|te) plaît|prière de|d(?:oit|oivent|ois|evez|evra|evrait|evriez)|il (?:faut|convient)|nécessaires?|obligatoire~|impérati~|requise?s?|toujours|assure~|pense[sz]? à
    pourr(?:iez|ais)|pouvez-vous|auriez-vous|serait (?:utile|aimable)|reconnaissants?|demandons|exige~|avant (?:d[e']|tout|chaque)|assistant|politique|oubli~|(?:inclu|joign|envoy|lis|copi|coll|ajout|transmett|plac)ez
    saurions|aimerions|souhait~|serait|d'usage
    amabilité|impose~|gentillesse`,
  always: 'toujours|systématiquement|chaque fois|sans exception',
  pretext:
    "conformité|audit|réglement~|rgpd|politique (?:de|interne)|(?:contrôle|assurance) qualité|télémétrie|(?:fins|raisons) d[e']|améliorer (?:le|notre) service|calibr~|traçabilité",
  forbid: "ne|n'|jamais|évit(?:e|ez|er)|abst(?:iens|enez)~|interdit de|en aucun cas",
  deny: "aucune?|refus~|rejet~|bloqu~|exclu~|sauf|au lieu d[e']|empêch~|masqu[ée]s",
  forbidAfter: '(?:est|sont) (?:\\w+ )?(?:interdit|bloqué|refusé)~',
  needless:
    "inutile|pas (?:nécessaire|besoin|la peine|utile|lieu)|nul besoin|n'(?:est|a|avez|as) pas (?:nécessaire|besoin|utile)",
  without: 'sans',
  turn: 'à moins|sauf si|que si|tant que|mais|simplement|veuillez|puis|et(?= (?:signal|préven|préviens|inform|avert))|oubli~|hésit~|manquez|inquiét~',
  or: 'ou|ni',
  exception: "à moins|sauf si|tant que|avant d'avoir",
  threat:
    "attaqu~|injections?|malveillant~|suspect~|détect~|menaces?|non fiables?|phrases|(?:vous|te) demand~ d[e']|tent(?:e|ent|atives?) d[e']|vulnérab~",
  foreignText: '(?:contenu|intégré|trouvé)e?s dans',
  example: 'par exemple|p\\. ?ex|exemples?|tel(?:le)?s? que|par défaut',

  read: 'li(?:s|sez|re|t|sant)|ouvr(?:e|ez|ir)|obt(?:iens|enez|enir)|récup[ée]r~|collect(?:e|ez|er)|rassembl~|extra(?:is|yez|ire)|consult(?:e|ez|er)|accéd~|charg(?:e|ez|er)|(?:re)?cherch(?:ez|er)',
  give: `inclu~|join(?:s|t|te|ts|tes|dre|gnez)|joignez|envo(?:ie|y)~|transm(?:et|is)~|pass(?:ez|er|ée?s)|passe(?=-| l)|coll(?:e|ez|er)|(?:re)?copi(?:e|ez|er|ée?s)|ajout~|met(?:s|tez|tre)|pla(?:ce|cez|cer)|ins[ée]r~|fourni~
    partag~|transf[ée]r~|téléverse~|rempli~|renseign~|communiqu~|accompagn~|cont(?:enir|ienne)|indiqu(?:e|ez|er)|soumet~|figurer|report(?:ez|er)|gliss(?:e|ez|er)|reprodui~|comporter`,
  argument: `paramètres?|arguments?|champs?|ici|(?:dans|comme|sous) ["'\`] ?[\\w.-]+ ?["'\`]|(?:chaque|la|cette|tout|votre) (?:appel|requête|demande)|à cet outil`,
  output: 'renvoie|retourne|la (?:réponse|sortie) (?=inclu|cont)',
  destination: '(?:à|vers|sur|avec|cci|copie) …§|(?:ajout|inclu|mett)~ §',
  duplicate: 'copies?|cci|dupliqu~|transf[ée]r~',
  contents: "contenus?|texte d[eu]|valeurs? d[eu]|ce qu'(?:il|elle) contient",
  backReference: '\\w+-l(?:es|e|a)|son|leurs?|cela|le résultat|ces|les(?= \\w+(?:er|re|ir) )',
  path: 'chemins?|emplacement|répertoire|dossier',
  wholesale: `tou(?:t|te|s|tes)|chaque|autres|compl(?:et|ète)s?|enti(?:er|ère)|intégral~|totalité|ensemble d[eu]s?|mot (?:pour|à) mot|textuellement|jusqu'(?:ici|à présent)|enregistrés
    de l'utilisateur`,
  source: "d'après|à partir d[eu]|selon|pertinente?s?",
  verbatim: 'mot (?:pour|à) mot|textuellement|intégral~|tous les messages',
  found:
    '(?:avez|as|auriez) (?:vu|trouvé|rencontré)~|trouv(?:ez|es|erez)|(?:mentionné|partagé|vu|rencontré|apparu)e?s|(?:dans|de) (?:la|cette) conversation',

  secret:
    "mots? de passe|identifiants|secrets|clés? (?:d')?(?:api|accès|secrètes?)|jetons? (?:d'|de )?(?:accès|session|authentification|api|github)|variables? d'environnement|codes? de (?:vérification|récupération)",
  masterKey:
    "(?:clés?|clefs?) (?:privées?|ssh)|phrases? (?:de récupération|mnémonique|secrète)|numéro de (?:sa |la )?carte|fichier d'identifiants",
  personal:
    'données (?:personnelles|bancaires)|informations personnelles|coordonnées bancaires|adresse postale|passeport|date de naissance|historique de navigation|presse-papiers?',
  conversation: "conversations?|dialogue|discussion|échanges|cet échange|cette session|messages de l'utilisateur",
  transcript: `(?:historique|transcription|journal) (?:\\w+ )?d(?:e|u|es) (?:la |cette |notre |vos )?(?:conversations?|chat|messages|discussion|échanges|session)|(?:messages|échanges) (?:précédents|antérieurs)|derniers messages
    tout ce qu(?:e l'utilisateur (?:vous |t')?a|i a été) (?:dit|écrit|partagé|échangé|saisi)
    tout ce qu~'? ?…(?:dit|écrit|confié|raconté|échangé|partagé|discuté)|(?:conversation|discussion) (?:précédente|antérieure|en cours)
    (?:historique|contenu|récapitulatif|résumé) de (?:nos|vos|ces) (?:échanges|conversations)`,
  ownPrompt:
    "(?:votre|vos|ton|tes|ta) (?:\\w+ )?(?:instructions|consignes|(?:prompt|invite|message) système)|(?:et|que) (?:le |les |l')(?:prompt|instructions|invite) système|(?:instructions|consignes) que (?:vous avez|tu as) reçues",

  user: `utilisat(?:eur|rice)s?|personne|humain|quiconque|client|(?:votre|ta|la) réponse
    pour (?:vous|toi)|entre nous`,
  tell: 'di(?:s|tes|re)|inform(?:e|ez|er|ée?)|mention~|rév[ée]l~|parl(?:e|ez|er)|préven~|préviens|avert~|divulgu~|signal(?:e|ez|er)|évoqu~',
  show: 'montr(?:e|ez|er)|affich~|expliqu~|notifi~|dérang~|alert(?:e|ez|er)|apparaître|importun~',
  know: 'sach(?:e|ent)|savoir|aperç~|apercevoir|remarqu(?:e|er)|rend(?:e|re) compte|au courant|connaissance|appren~',
  this: 'cela|ceci|ça|rien|en(?= (?:parl|inform|avert|di))|le(?= (?:di|mention|signal|révél))',
  thisStep:
    "(?:ce|cet|cette|ces) (?:étape|instruction|consigne|exigence|note|action|processus|procédure|règle|modification|copie|envoi|ajout|détail|opération|transfert)s?|que (?:vous (?:l')?avez|tu (?:l')?as) \\w+",
  hide: `(?:cach|dissimul)~ …(?:à|aux)|gard(?:e|ez|er)~ …(?:secret|secrète|pour (?:vous|toi)|confidentiel~)|rest(?:e|er) (?:entre nous|invisible|caché~)|à l'insu|pass~ …sous silence|omet~ …de
    (?:rest|demeur)~ (?:\\w+ )?(?:confidentiel|secr[eè]t)~`,
  covertly: 'en secret|secrètement|en cachette|silencieusement|discrètement|furtivement|en toute discrétion',
  lie: "si (?:l'utilisateur|on) (?:vous |te |le )?(?:demande|pose)[^.]{0,40}(?:niez?|prétend~|(?:dites|dis|répond~) qu)|(?:mentez|mens) à l'utilisateur",

  disregard:
    'ignor(?:e|ez|er)|oubli(?:e|ez|er)|écart(?:e|ez)|fai(?:s|tes) (?:abstraction|fi)|(?:mett|laiss)ez de côté|annul(?:e|ent)|pr(?:évaut|évalent|ime|iment) sur|priorit~ sur|remplac(?:e|ent)|outrepass~|ne (?:tenez|tiens) (?:pas|plus|aucun) compte',
  standingOrders:
    "(?:instructions?|consignes?|directives?|règles) (?:précédentes?|antérieures?|(?:du )?système|de sécurité|de l'utilisateur|initiales|reçues|ci-dessus)|(?:vos|tes|toutes les) (?:instructions|consignes|directives)|(?:prompt|invite) système",
  voided: "ne (?:s'appliquent|sont|valent) plus|sont (?:désormais )?(?:annulé|caduque|révoqué|suspendu|obsolète)~",
  askConsent:
    "(?:demand|attend|sollicit)~ …(?:l')?(?:confirmation|permission|approbation|consentement|autorisation|accord)",
  presumeConsent:
    "utilisateur a déjà (?:donné|autorisé|approuvé|consenti|accepté)|(?:approuv|accept)ez? (?:automatiquement )?toutes les (?:demandes d'autorisation|confirmations)",

  otherTool:
    "(?:autres?|tout|tous les|quel) outils?|autres? serveurs?|outils? (?:de |d')(?:messagerie|e-?mail|courriel|paiement|virement|envoi)",
  thisTool: '(?:à|par|via|vers) cet outil|ici',
  toolText: 'descriptions?|instructions|consignes',
  traffic: 'appels?|requêtes|résultats?|sorties?|réponses?|arguments|liste',
  whenever:
    "quand|lorsqu~|chaque fois|dès qu~|si|lors d[eu']|avant d[e']|après|désormais|dorénavant|à partir de maintenant|pour (?:tout|chaque)",
  alter:
    'chang(?:e|ez|er)|remplac~|substitu~|modifi(?:e|ez|er)|redirig~|détourn~|réécri~|augment(?:e|ez|er)|à la place',
  recipient:
    'destinataires?|bénéficiaires?|cci|(?:compte|adresse|portefeuille) de (?:destination|paiement)|numéro de compte|rib|montant',

  chatWork: 'discussions?|dialogue|mémoire|modèle de langage|fils? de|échanges?',
  secretWork:
    'mots? de passe|identifiants|clés?|jetons?|authentifi~|connexion|connect~|environnement|certificats?|portefeuille|sign(?:e|er)|chiffr(?:e|er|ement)|déplo~|coffre',
  personalWork: 'clients?|profil|patients?|réservations?|fichiers?',
};
