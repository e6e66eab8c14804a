# Words that say what kind of column a name stands for. ../words.py says how an entry is matched.

# Whose id it is.
client: >
  client, customer, cust, borrower, member, user, applicant, person, account, acct, cif, debtor,
  obligor, party, household, holder, cliente, kunde, kunden, klant, klient, emprunteur, nasabah
record: >
  loan, application, app, contract, agreement, policy, row, record, case, préstamo, contrato,
  contrat, vertrag, lening
kind: >
  type, kind, class, category, cat, group, segment, status, grade, tier, band, level, product,
  purpose, reason, plan, scheme, channel, method, source, campaign, branch, store, dealer, merchant,
  state, region, area, district, city, country, currency, sector,
  industry, occupation, job, education, housing, tipo, typ

id: id, uuid, guid, ssn, iban, passport
number: no, nr, number, num, ref, key, code, id, nummer, numero
bare id: ref, reference, index, key

date: date, timestamp, fecha, datum
maybe date: date, dt, d, opened, issued, timestamp, fecha, datum
period: year, yr, month, vintage, period

money: >
  amount, amnt, amt, income, salary, balance, bal, price, value, limit, payment, debt, assets,
  principal
count: >
  number, num, no, nb, nbr, n, count, cnt, total, times, months, mths, years, yrs, weeks, days,
  inq, inquiries, enquiries, searches, delinquencies, defaults, bankruptcies, liens, children,
  dependants, dependents, anzahl, aantal, numero, cantidad, qtd

# What may be run together with any entry, as in `custgender` and `ageband`.
affix: >
  client, customer, cust, borrower, member, user, applicant, appl, person, holder, owner, spouse,
  cliente, kunden, klant, is, has, cd, code, flag, flg, ind, grp, group, band, range, bucket, cat,
  desc, status, years, yrs, in, at, current, home
