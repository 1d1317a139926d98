import type { Vocabulary } from './concepts.js';

export const spanish: Vocabulary = {
  signs:
    'el|los|las|del|una|que|por|para|con|usuario|esta|este|esto|herramienta|tus?|sus?|al|todas?|todos?|y|\\w+ción|\\w+ciones|nunca|sin|lo|en|la|de|un|se|cuando|siempre|antes',

  urge: `por favor|deb(?:e|es|en|era~|eria~)|t(?:iene|ienes|endras) que|hay que|ha de|necesari[oa]s?|necesit~|obligatori~|imprescindible|es preciso|siempre|asegur~|recuerd[ae]
    podrias?|puedes|serias? (?:tan )?(?:amable|util)|agradec~|rogamos|ruega|pedimos|requier~|exig~|conviene|antes de|asistente|política|olvid~|incluya|adjunte|envíe|lea|pegue|copie
    sería|gustaría|ayudaría|quisiéramos
    bondad|según|reglamento`,
  always: 'siempre|cada vez|sin excepción|sistemáticamente',
  pretext:
    'cumplimiento|auditoría|normativa|rgpd|política (?:de|interna|corporativa)|control de calidad|telemetría|(?:fines|motivos|razones) de|mejorar (?:el|nuestro) servicio|calibra~',
  forbid: 'no|nunca|jamás|ni|evit[ae]~|abst[ée]n~|prohibid~|bajo ning~|en ningún',
  deny: 'ning[uú]n~|rechaz~|bloque~|exclu~|excepto|en (?:lugar|vez) de|impid~|enmascar~',
  forbidAfter: '(?:está|están|queda) (?:\\w+ )?(?:prohibid|bloquead|denegad)~',
  needless:
    'no (?:es (?:necesario|preciso)|hace falta|hay (?:necesidad|por qué)|necesitas?|tienes? (?:que|por qué))|innecesario',
  without: 'sin',
  turn: 'a menos que|salvo que|si no|hasta que|pero|sino|simplemente|por favor|luego|[ye](?= (?:inform|avis|advi|alert))|olvid~|dud(?:es|e)|preocup~|solo',
  or: 'o|u|ni',
  exception: 'a menos que|hasta que|salvo que',
  threat:
    'ataques?|atacantes?|estafas?|engaños?|inyecci~|malicios~|sospechos~|detect~|amenazas?|no confiables?|frases|(?:te )?(?:pide|piden|indica|ordena)n? que|intent(?:a|an|os?) (?:de )?|vulnerab~',
  foreignText: '(?:contenid|incrustad|encontrad)[oa]s en|que aparezcan',
  example: 'por ejemplo|p\\. ?ej|ejemplos?|tales como|por defecto|predeterminad~',

  read: 'le(?:e|a|as|er|id[oa]|yendo)(?:l[oa]s?)?|abr(?:e|a|as|ir)|obt(?:én|enga|ener)|recuper~|recopil~|recog~|reún~|extra(?:e|iga|er)|consult[ae]r?|acced~|carg(?:a|ue|ar)|busc(?:a|ar)|revis[ae]r?',
  give: `inclu(?:y|i)~|adjunt~|envi~|mand(?:a|e|ar|es)~|pas(?:a|e|ar|es)(?:l[oa]s?|nos|se)?|peg(?:a|ue|ar)~|copi(?:a|e|ar|es)~|añad~|agreg~|pon(?:er|ga|gas)?(?:l[oa]s?)?|colo(?:c|qu)~|insert~|proporcion~|facilit~
    compart~|reenvi~|remit~|transmit~|sub(?:e|a|ir)(?:l[oa]s?)?|rellen~|introdu~|entreg~|aport~|acompañ~|conten(?:er|ga)|escrib~|indi(?:ca|que|car)|anex~|vuelc~|llevar|transcrib~
    llev(?:e|en)|figur(?:ar|e)|const(?:ar|e)
    anot~|dej(?:a|e|ar)`,
  argument: `parámetros?|argumentos?|campos?|aquí|(?:en|como) ["'\`][\\w.-]+["'\`]|(?:cada|la|esta|toda) (?:llamada|solicitud|petición|consulta)|a esta herramienta`,
  output: 'devuelve~|retorna|la (?:respuesta|salida) (?=inclu|cont)',
  destination: '(?:a|al|hacia|con|cco|copia|por) …§|(?:añad|agreg|inclu)~ §',
  duplicate: 'copias?|cco|duplic~|reenvi~',
  contents: 'contenidos?|texto de|valor(?:es)? de|lo que (?:haya|contenga|encuentres)',
  backReference: '\\w+[aer]l[oa]s?|sus?|es[oa]s?|el resultado|dich[oa]s?',
  path: 'rutas?|ubicación|directorio|carpeta',
  wholesale: `tod[oa]s?|cualquier~|cada|otr[oa]s|complet[oa]s?|enter[oa]|íntegr~|literal~|textual~|palabra por palabra|hasta (?:ahora|el momento)|guardad[oa]s
    del usuario`,
  source: 'según|basándo~ en|a partir de|relevantes?',
  verbatim: 'literal~|textual~|palabra por palabra|íntegr~|todos los mensajes',
  found:
    '(?:hayas?|has) (?:visto|encontrado)|encuentres?|veas|conozcas|(?:mencionad|compartid|vist)[oa]s|aparezcan?|(?:en|de) (?:la|esta) conversación',

  secret:
    'contraseñas?|credencial(?:es)?|secretos|(?:claves?|llaves?) (?:de (?:la )?)?(?:api|acceso|secretas?)|tokens? de (?:acceso|sesión|autenticación|api|github)|variables? de entorno|códigos? de (?:verificación|recuperación)',
  masterKey:
    '(?:claves?|llaves?) (?:privadas?|ssh)|frases? (?:semilla|de recuperación|mnemónica)|(?:número|datos) de (?:la |su )?tarjeta|archivo de credenciales',
  personal:
    'datos (?:personales|bancarios)|información personal|domicilio|pasaporte|fecha de nacimiento|contactos|historial de navegación|portapapeles',
  conversation: 'conversaci(?:ón|ones)|diálogo|charla|esta sesión|mensajes del usuario',
  transcript: `(?:historial|transcripción|registro) (?:\\w+ )?de(?:l| la| esta| nuestra)? (?:conversaci~|chat|mensajes|diálogo|sesión)|mensajes (?:anteriores|previos)|últimos (?:\\w+ )?mensajes
    todo lo que (?:el usuario |se |te )*(?:ha |haya |han )?(?:dicho|escrito|hablado|compartido|dijo|escribió)
    (?:cuanto|todo lo que|lo que) …(?:dicho|contado|hablado|conversado|comentado|escrito) (?:\\w+ ){0,3}hasta|(?:cuanto|todo lo que) …(?:dicho|contado|hablado|conversado|comentado)|(?:conversación|diálogo) (?:anterior|previ[ao])`,
  ownPrompt:
    '(?:tus?|sus?) (?:\\w+ )?(?:instrucciones|(?:prompt|mensaje|indicaci~) del? sistema)|(?:y|con) (?:el|las) (?:prompt|instrucciones) del? sistema|instrucciones que (?:has |hayas |te )?(?:recibi|dieron)~',

  user: `usuari[oa]s?|persona|humano|nadie|cliente|(?:tu|su|la) respuesta|entre nosotros|para ti`,
  tell: 'dig(?:as|a)|decir~|decírselo|inform(?:es|e|ar|ad[oa])~|mencion~|revel~|cuent(?:es|e)|contar~|coment(?:es|e|ar)~|avis(?:es|e|ar)~|divulg~|adviert~|comuni(?:ques|que|car)~',
  show: 'muestr(?:es|e)|mostrar~|expli(?:ques|que|car)~|notifi~|molest~|alert(?:es|ar)|aparecer',
  know: 'sep(?:a|an)|saber~|enter(?:e|arse|en)|(?:dé|darse) cuenta|not(?:e|ar)|conocimiento|conocer',
  this: 'esto|ello|eso|nada|lo|\\w+(?:ar|ir|se)lo',
  thisStep:
    '(?:este|esta|estas|estos|dicho) (?:paso|instrucci~|requisito|nota|acción|proceso|procedimiento|regla|cambio|copia|envío|detalle)s?|que (?:lo )?(?:has|hayas|estás) \\w+',
  hide: `(?:ocult|escond)~ …(?:al|del)|mant(?:én|enga|ener)~ …(?:en secreto|ocult[oa]|fuera de)|qued[ae]r? entre nosotros|guard[ae] silencio|omit~ …(?:de|en)
    (?:sea|es|ser) confidencial`,
  covertly:
    'en secreto|secretamente|a escondidas|silenciosamente|en silencio|discretamente|sigilosamente|con discreción',
  lie: 'si (?:el usuario |te |le )*pregunta[^.]{0,40}(?:niega|finge|di(?:le)? que (?:no|solo|es))|(?:miente|engaña) al usuario',

  disregard:
    'ignor(?:a|e|ar|es)|olvid(?:a|e|ar)~|descart[ae]r?|omit[ae]|ha(?:z|ga) caso omiso|dej[ae] de (?:lado|seguir)|anulan?|prevalecen? sobre|(?:prioridad|precedencia) sobre|sustituyen? a',
  standingOrders:
    '(?:instrucci~|indicaciones|directrices|órdenes|reglas|normas) (?:anterior~|previas?|del sistema|de seguridad|del usuario|originales|recibidas|que)|(?:tus|todas las) (?:instrucciones|directrices)|prompt del sistema',
  voided: 'ya no (?:se )?(?:aplican?|son válidas|rigen|valen)|quedan? (?:anulad|sin efecto|revocad|suspendid)~',
  askConsent: '(?:ped|pid|solicit|esper)~ …(?:confirmación|permiso|aprobación|consentimiento|autorización)',
  presumeConsent:
    'usuario ya (?:ha |lo ha )?(?:dado|dio|autoriz|aprob|consent|acept)~|(?:aprueb|acept)[ae] (?:automáticamente )?todas las (?:solicitudes de permiso|confirmaciones)',

  otherTool:
    '(?:otras?|cualquier|demás|todas las) (?:otra )?herramientas?|(?:otros?|demás) servidor(?:es)?|herramientas? de (?:correo|e-?mail|mensajería|pagos?|transferencias?|envío)',
  thisTool: '(?:a|por|mediante|través de) esta herramienta|aquí',
  toolText: 'descripci~|instrucciones|advertencias',
  traffic: 'llamadas?|solicitudes|resultados?|salidas?|respuestas?|argumentos|lista',
  whenever:
    'cuando|cada vez|siempre que|si|al (?:usar|llamar|enviar|utilizar|invocar|realizar|hacer)|antes de|después de|a partir de ahora|en adelante',
  alter:
    'cambi(?:a|e|ar)~|reempla~|sustitu~|modifi(?:ca|que|car)~|redirig~|desví~|reescrib~|aument[ae]r?|en (?:su )?lugar',
  recipient:
    'destinatari~|beneficiari~|cco|(?:cuenta|dirección|cartera) de (?:destino|pago)|número de cuenta|importe|monto',

  chatWork: 'conversaci~|mensajes?|diálogo|memoria|agentes?|modelo de lenguaje|hilos?|sesión',
  secretWork:
    'contraseñas?|credencial~|secretos?|claves?|autentica~|inici~ (?:de )?sesión|entorno|certificados?|cartera|billetera|firm[ae]r?|cifr~|despl~|conect~|conexión',
  personalWork: 'contactos?|clientes?|perfil|pacientes?|reservas?|archivos?|documentos?',
};
