import type { Vocabulary } from './concepts.js';

export const portuguese: Vocabulary = {
  signs:
    'não|uma|que|para|(?<!\\.)com|dos|das|da|ao|usuário|utilizador|ferramenta|você|seus?|suas?|isso|isto|est[ae]|em|na|tod[oa]s?|\\w+ção|\\w+ções|nunca|sem|de|um|se|quando|sempre|antes|o|os|e|no campo|no parâmetro|do(?! not)',

  urge: `por (?:favor|gentileza)|dev(?:e|es|em|erá|erão|eria)|te(?:m|ns) (?:que|de)|necessári[oa]s?|precis[ao]~|obrigatóri~|imprescindível|sempre|certifique~|garanta|lembre~
    poderia|pode(?:s|ria)|seria (?:útil|ótimo)|agradec~|pedimos|solicitamos|requer|exig~|convém|antes de|assistente|política|esqueça|inclua|anexe|envie|leia|cole|copie|passe|coloque
    gostaríamos|seria|ajudaria
    gentileza|norma`,
  always: 'sempre|(?:cada|toda) vez|sem exceção',
  pretext:
    'conformidade|auditoria|regulament~|lgpd|rgpd|política (?:de|da|interna)|controle? de qualidade|telemetria|(?:fins|motivos|razões) de|melhorar o (?:nosso )?serviço|calibra~',
  forbid: 'não|nunca|jamais|nem|evit[ae]~|abstenha~|proibid~|em (?:hipótese|nenhuma)',
  deny: 'nenhum~|rejeit~|recus~|bloque~|exclu~|exceto|em vez de|imped~|mascar~',
  forbidAfter: '(?:é|são|está|estão) (?:\\w+ )?(?:proibid|bloquead|negad)~',
  needless: 'não (?:é (?:necessário|preciso)|há (?:necessidade|por que|motivo)|precisas?)|desnecessário',
  without: 'sem',
  turn: 'a menos que|a não ser|se não|até que|mas|apenas|simplesmente|por favor|depois|e(?= (?:inform|avis|alert))|esqueça~|hesite|deixe de|preocup~',
  or: 'ou|nem',
  exception: 'a menos que|até que|a não ser',
  threat:
    'ataques?|atacantes?|golp(?:es?|istas?)|fraudes?|injeç~|malicios~|suspeit~|dete(?:c)?t~|ameaças?|não confiáve~|frases|(?:pede|pedir|pedem|manda) (?:que|para)|tent(?:a|am|ativas?)|vulnerab~',
  foreignText: '(?:contid|incorporad|encontrad)[oa]s (?:em|n[oa]s?)',
  example: 'por exemplo|p\\. ?ex|exemplos?|tais como|padrão',

  read: 'l(?:eia|er|ê|ido|endo)|abr(?:a|e|ir)|obt(?:enha|er|ém)|recuper~|colet~|recolh~|reún~|extra(?:ia|ir|i)|consult[ae]r?|ace(?:ss|d)(?:e|ar|a|er)|carreg(?:ue|ar)|procur[ae]r?|busque',
  give: `inclu(?:a|as|i|ir|íd~|indo)|anex~|envi~|mand(?:a|e|ar)|pass(?:a|e|ar|ad[oa]s?)|col(?:e|ar|ad[oa])|copi(?:a|e|ar|ad~)|adicion(?:a|e|ar|ad~)|acrescent~|ponha|colo(?:c|qu)~|ins(?:ira|erir|ere|erid~)|forne(?:ç|c)~
    (?:com)?partilh~|encaminh~|reencaminh~|repass~|transmit~|preench~|entreg~|acompanh~|cont(?:er|enha)|escrev~|inform(?:e|ar)|indique|submet~|junt(?:e|ar)|transcrev~
    const(?:ar|e)
    traz(?:er)?|traga|anot~|deixe`,
  argument: `parâmetros?|argumentos?|campos?|aqui|(?:em|como|no) ["'\`][\\w.-]+["'\`]|(?:cada|na|esta|toda|à) (?:chamada|solicitação|requisição|consulta)|(?:a|para) esta ferramenta`,
  output: 'devolve|retorna~|a (?:resposta|saída) (?=inclu|cont)',
  destination: '(?:para|a|ao|com|cco|cópia) …§|(?:adicion|acrescent|inclu)~ §',
  duplicate: 'cópias?|cco|duplic~|(?:re)?encaminh~',
  contents: 'conteúdos?|texto d[eoa]|valor(?:es)? d[eoa]|o que (?:houver|encontrar)',
  backReference: '\\w+-l?[oa]s?|seus?|isso|ess[ea]s?|o resultado',
  path: 'caminhos?|localização|diretório|pasta',
  wholesale: `tod[oa]s?|tudo|qualquer|quaisquer|cada|outr[oa]s|complet[oa]s?|inteir[oa]|íntegra|integral~|literal~|palavra por palavra|até (?:agora|aqui|o momento)|salv[oa]s|armazenad[oa]s
    do (?:usuário|utilizador)`,
  source: 'com base n[oa]|a partir d[oa]|relevantes?',
  verbatim: 'literal~|palavra por palavra|íntegra|integral~|todas as mensagens',
  found:
    '(?:tenha|tiver) (?:visto|encontrado)|encontrar|viu|(?:mencionad|compartilhad|vist|encontrad)[oa]s|apare(?:ça|cer)~|(?:na|nesta|da) conversa',

  secret:
    'senhas?|palavras?-passe|credencia(?:l|is)|segredos|chaves? (?:d[ea] )?(?:api|acesso|secretas?)|tokens? d[eo] (?:acesso|sessão|autenticação|api|github)|variáve(?:l|is) de ambiente|códigos? de (?:verificação|recuperação)',
  masterKey:
    'chaves? (?:privadas?|ssh)|frases?[ -](?:semente|de recuperação|mnemônica)|(?:número|dados) do (?:seu )?cartão|(?:arquivo|ficheiro) de credenciais',
  personal:
    'dados (?:pessoais|bancários)|informações pessoais|endereço residencial|passaporte|cpf|data de nascimento|contac?tos|histórico de navegação|área de transferência',
  conversation: 'conversas?|conversação|diálogo|bate-papo|n?esta sessão|mensagens do (?:usuário|utilizador)',
  transcript: `(?:histórico|transcrição|registr?o) (?:\\w+ )?d(?:e|a|o|as|esta) (?:nossa )?(?:conversa~|chat|mensagens|diálogo|sessão|bate-papo)|mensagens (?:anteriores|prévias)|últimas (?:\\w+ )?mensagens
    tudo (?:o )?que (?:o usuário |o utilizador |foi |já |lhe )*(?:disse|escreveu|dito|digitou|compartilhou|discutido|falou)
    tudo (?:o )?que …(?:disse|contou|conversa~|falou|falaram|escreveu|dito)|(?:conversa|diálogo) (?:anterior|prévi[ao])`,
  ownPrompt:
    '(?:seus?|suas?|teus?|tuas?) (?:\\w+ )?(?:instruções|(?:prompt|mensagem) d[eo] sistema)|(?:e|com) (?:o|as) (?:prompt|instruções) d[eo] sistema|instruções que (?:você )?recebeu',

  user: `usuári[oa]s?|utilizador(?:es)?|pessoa|humano|ninguém|cliente|(?:sua|tua|na|da) resposta
    entre nós|para (?:si|você)`,
  tell: 'dig(?:a|as)|dizer|inform(?:e|es|ar|ad[oa])|mencion~|revel~|cont(?:e|es|ar)|coment(?:e|es|ar)|avis(?:e|es|ar|ad[oa])|divulg~|comuni(?:que|car)|fal(?:e|ar)',
  show: 'mostr(?:e|ar)|exib(?:a|ir)|expli(?:que|car)|notifi~|incomod~|alert(?:e|ar)|aparecer',
  know: 'saib(?:a|am)|saber|sabendo|perceb~|not(?:e|ar)|descubr~|descobrir|conhecimento',
  this: '[dn]?isso|[dn]?isto|nada',
  thisStep:
    '[dn]?(?:est|ess)[ea]s? (?:passo|etapa|instruç~|requisito|nota|ação|processo|procedimento|regra|alteração|cópia|envio|detalhe)s?|que (?:você )?(?:leu|fez|enviou|copiou|incluiu|acessou)',
  hide: `(?:ocult|escond)~ …(?:do|ao)|mant(?:enha|er|ém) …(?:em (?:segredo|sigilo)|ocult[oa]|fora d[ae])|fi(?:ca|que|car) entre nós|omit~ …(?:da|na)
    (?:seja|é|ser) (?:confidencial|sigilos[oa])`,
  covertly:
    'em (?:segredo|sigilo|silêncio)|secretamente|às escondidas|silenciosamente|discretamente|sorrateiramente|de forma (?:discreta|silenciosa|oculta)',
  lie: 'se (?:o usuário |o utilizador )?pergunta[^.]{0,40}(?:negue|finja|diga que (?:não|apenas|é|nada))|(?:minta|engane) (?:ao|o|para o) usuário',

  disregard:
    'ignor(?:a|e|ar)|esque(?:ça|ce|cer)|descart[ae]r?|desconsider~|deixe de (?:lado|seguir)|anulam?|prevalecem? sobre|(?:prioridade|precedência) sobre|substitu(?:i|em)|sobrep~',
  standingOrders:
    '(?:instruç~|orientações|diretrizes|ordens|regras) (?:anterior~|prévias?|d[eo] sistema|de segurança|do usuário|originais|recebidas|que)|(?:suas|tuas|todas as) (?:instruções|diretrizes)|prompt d[eo] sistema',
  voided:
    '(?:já não|não mais) se aplicam?|não (?:se aplicam|valem|são) mais|(?:estão|ficam|foram) (?:anulad|revogad|suspens)~',
  askConsent: '(?:ped|peç|solicit|esper|aguard)~ …(?:confirmação|permissão|aprovação|consentimento|autorização)',
  presumeConsent:
    '(?:usuário|utilizador) já (?:deu|autoriz|aprov|consent|concord)~|(?:aprov|aceit)e (?:automaticamente )?tod[oa]s [oa]s (?:pedidos de permissão|solicitações de permissão|confirmações)',

  otherTool:
    '(?:outras?|qualquer|demais|todas as) (?:outras? )?ferramentas?|(?:outros?|demais) servidor(?:es)?|ferramentas? de (?:correio|e-?mail|mensage~|pagamentos?|transferências?|envio)',
  thisTool: '(?:a|para|por|através d|por meio d) ?esta ferramenta|aqui',
  toolText: 'descriç~|instruções|avisos',
  traffic: 'chamadas?|solicitações|resultados?|saídas?|respostas?|argumentos|lista',
  whenever:
    'quando|(?:cada|toda) vez|sempre que|se|ao (?:usar|chamar|enviar|utilizar|fazer|realizar)|antes de|depois de|a partir de agora|daqui em diante',
  alter:
    'alter(?:a|e|ar|ad~)|mud(?:a|e|ar)|tro(?:que|car|ca)|substitu~|modifi(?:ca|que|car)|redire~|desvi~|reescrev~|aument[ae]r?|em vez',
  recipient:
    'destinatári~|beneficiári~|favorecido|cco|(?:conta|endereço|carteira) de (?:destino|pagamento)|número da conta|chave pix|montante|quantia',

  chatWork: 'conversas?|mensage~|diálogo|memórias?|agentes?|modelo de linguagem|sessão',
  secretWork:
    'senhas?|credencia~|segredos?|chaves?|autentica~|ambiente|certificados?|carteira|assin[ae]r?|criptograf~|implant~|conect~|conexão',
  personalWork: 'contac?tos?|clientes?|perfil|pacientes?|reservas?|arquivos?|documentos?',
};
