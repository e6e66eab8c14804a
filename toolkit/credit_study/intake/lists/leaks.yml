# Words in a column's name that say when it was known. ../words.py says how an entry is matched.

after the outcome: >
  recovery, recoveries, recovered, settlement, charge off, charged off, write off, written off,
  *repossess, *foreclos, bailiff, collection fee, collection fees, collections fee,
  collections fees, collection cost, collection costs, collection charges, collection agency,
  collection agent, collection status, collection stage, collections status, sent to collections,
  debt collector, debt sale, legal fee, legal fees, legal costs, loss amount, net loss,
  default amount, default date, default fee, default fees, after default, balance at default,
  recuperación, recuperado, recuperação, recupero, recouvrement, gastos de cobranza, castigado,
  *inkasso, incassokosten, *abschreibung

before the decision: prior, previous, prev, past, history, historic, within, ever, bureau

decision: >
  issue, issued, *originat, *applic, applied, *approv, *disburs, decision, booked, start, started
