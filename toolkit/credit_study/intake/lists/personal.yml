# Words that mark a personal fact. ../words.py says how an entry is matched.
# Languages: English, Spanish, Portuguese, French, Italian, German, Dutch, the Nordic languages,
# Polish, Czech, Romanian, Turkish, Indonesian, Vietnamese, Russian, Arabic, Hindi, Thai, Chinese,
# Japanese and Korean.

# ---- In a column's name ----

personal fact: >
  sex, *gender, gndr, gendr, male, *female, woman, women, salutation, honorific, sexo, genero, sexe,
  genre, civilite, sesso, genere, *geschlecht, anrede, *geslacht, aanhef, kön, køn, kjønn,
  sukupuoli, płeć, plec, pohlaví, *cinsiyet, *kelamin, giới tính, пол, стать, جنس, الجنس, लिंग, *เพศ,
  *性别, *性別, *성별,

  dob, yob, *birth, born, bday, *nacimiento, fecha nac, *nascimento, data nasc, dt nasc, *naissance,
  *nascita, *geburt, *geboorte, födelse, fødselsdato, urodzenia, narození, nașterii, doğum, lahir,
  ngày sinh, năm sinh, *рождения, الميلاد, जन्म, *วันเกิด, *出生, *生日, *生年, *생년,

  *marital, *marriage, *married, *divorced, widow, widowed, has spouse, civil status, family status,
  fam status, personal status, relationship status, *estado civil, est civil, *état civil,
  *matrimonial, situation familiale, *stato civile, *familienstand, zivilstand, verheiratet,
  *burgerlijke staat, civilstånd, sivilstand, civilstand, stan cywilny, rodinný stav, stare civilă,
  medeni, *perkawinan, *pernikahan, hôn nhân, семейное положение, الحالة الاجتماعية, वैवाहिक, *สมรส,
  *婚姻, *婚否, *配偶, *결혼, *혼인,

  race, racial, *ethnic, caste, tribe, indigenous, skin colour, skin color, raza, raça, etnia,
  ethnie, rasse, *etnic, suku, dân tộc, раса, जाति, *民族, *种族, *人種, *인종,

  *religio, faith, creed, religião, religie, religia, *konfession, geloof, agama, tôn giáo, религия,
  вероисповедание, الديانة, धर्म, *ศาสนา, *宗教, *종교,

  *nationalit, *citizen, national origin, country of origin, native country, home country,
  foreign worker, foreign national, foreigner, is foreign, *immigra, migrant, visa status,
  residency status, mother tongue, native language, *nacionalidad, ciudadanía, extranjero,
  estrangeiro, *nazionalit, cittadinanza, straniero, *staatsangeh, *staatsbürger, ausländer,
  gastarb, gastarbeiter, medborgarskap, obywatelstwo, narodowość, uyruk, *kewarganegaraan,
  quốc tịch, гражданство, национальность, الجنسية, राष्ट्रीयता, *สัญชาติ, *国籍, *國籍, *국적,

  *disabilit, disabled, *handicap, *pregnan, maternity, health status, health condition,
  medical condition, veteran, *sexual, *discapacidad, deficiência, *behinder, niepełnosprawność,
  disabilitas, инвалидность, *残疾, *障害, *장애,

  benefits, on benefit, benefit income, benefit recipient, benefit claimant, welfare,
  public assistance, social assistance, government assistance, public aid, income support,
  housing benefit, unemployment benefit, universal credit, food stamps, tanf, medicaid,
  asistencia social, ayuda social, assistência social, bolsa família, aide sociale, minima sociaux,
  *sozialhilfe, *sozialleistung, bürgergeld, *bijstand, *uitkering, försörjningsstöd, zasiłek,
  sosyal yardım, bantuan sosial, пособие, *低保, *生活保護, *기초생활수급

age: >
  age, ages, aged, years old, edad, idade, età, alter, *lebensalter, *altersgruppe, altersklasse,
  *leeftijd, ålder, alder, ikä, wiek, věk, vârsta, yaş, umur, usia, tuổi, возраст, вік, عمر, العمر,
  आयु, उम्र, *อายุ, *年龄, *年齡, *年齢, *나이, *연령

# `account_age` and `age_of_oldest_trade` are not personal.
thing: >
  account, accounts, acct, loan, loans, credit, history, trade, trades, line, lines, file, vehicle,
  car, property, building, house, home, asset, collateral, business, company, firm, card, debt,
  device, email, phone, id, document, relationship, bureau, cuenta, vehículo, crédito, empresa, conta,
  veículo, compte, véhicule, konto, fahrzeug
of: >
  of, of the, oldest, newest, of oldest, of newest, of the oldest, de, de la, del, do, da, du, des

postcode: >
  *post code, *postal code, postal, *zip code, zip, pin code, pcode, *código postal, cod postal, cp,
  cep, *code postal, codice postale, plz, *postleitzahl, *postnummer, postnr, kod pocztowy, psč,
  posta kodu, kode pos, почтовый индекс, الرمز البريدي, *邮编, *邮政编码, *郵便番号, *우편번호

contact: >
  name, names, *first name, *last name, *full name, *surname, *forename, given name, family name,
  middle name, maiden name, nick name, fname, lname, nombre, nombres, *apellido, nome, *sobrenome,
  apelido, nom, *prénom, *cognome, *vorname, *nachname, *familienname, kundenname, naam,
  *achternaam, *voornaam, namn, navn, efternamn, etternavn, efternavn, sukunimi, imię, nazwisko,
  jméno, příjmení, nume, prenume, isim, soyad, soyadı, nama, họ tên, имя, фамилия, отчество, фио,
  اسم, الاسم, नाम, *ชื่อ, *姓名, *氏名, *名前, *이름, *성명,

  e mail, phone, telephone, mobile, tel, contact, address, street, correo, teléfono, telefone,
  telefon, telefoon, celular, dirección, endereço, adresse, indirizzo, anschrift, straße, adres,
  straat, alamat, телефон, адрес, *电话, *地址, *電話, *住所, *전화, *주소

# ---- In a column's values, whatever its name ----

personal value: >
  male, female, man, woman, men, women, masculino, femenino, feminino, hombre, mujer, homem, mulher,
  homme, femme, masculin, féminin, maschio, femmina, maschile, femminile, uomo, donna, männlich,
  weiblich, mann, vrouw, mannelijk, vrouwelijk, kvinna, kvinne, kvinde, mand, mężczyzna, kobieta,
  muž, žena, erkek, kadın, laki, perempuan, pria, wanita, nam, nữ, мужской, женский, муж, жен,
  мужчина, женщина, ذكر, أنثى, पुरुष, महिला, ชาย, หญิง, 男, 女, 男性, 女性, 남, 여, 남성, 여성, 남자, 여자,

  mr, mrs, ms, miss, mx, sr, sra, srta, señor, señora, senhor, senhora, monsieur, madame, mme, mlle,
  signor, signora, herr, frau, dhr, mevr, meneer, mevrouw, pan, pani, bay, bayan, bapak, ibu,

  married, unmarried, single, divorced, widow, widowed, widower, separated, cohabiting, casado,
  casada, soltero, soltera, solteiro, solteira, divorciado, divorciada, viudo, viuda, viúvo, marié,
  mariée, célibataire, divorcé, veuf, veuve, sposato, coniugato, celibe, nubile, divorziato, vedovo,
  verheiratet, ledig, geschieden, verwitwet, gehuwd, ongehuwd, getrouwd, gescheiden, alleenstaand,
  gift, ogift, ugift, żonaty, zamężna, kawaler, panna, evli, bekar, menikah, kawin, lajang, cerai,
  женат, замужем, холост, разведен, متزوج, أعزب, 已婚, 未婚, 离异, 離婚, 既婚, 기혼, 미혼,

  caucasian, hispanic, latino, asian, african american, native american, pacific islander,
  branca, parda, preta, christian, catholic, protestant, muslim, islam, jewish, hindu, buddhist,
  sikh, atheist, católico, católica, evangélico, evangélica, katholisch, evangelisch,
  heterosexual, homosexual, bisexual, gay, lesbian

# Values that are personal only when they are all that a column holds, apart from `no answer`.
personal set: >
  f m, m w, h m, f h, m v, k m, ж м, m s, d m s, d m s w, m s w, black white
no answer: >
  u, x, o, n, xna, other, unknown, none, not stated, not given, undisclosed, prefer not to say

common name: >
  james, john, robert, michael, william, david, richard, joseph, thomas, daniel, paul, peter, mark,
  mary, patricia, jennifer, linda, elizabeth, barbara, susan, sarah, karen, emma, anna, laura,
  alice, bob, jane, olivia, sophie, julia, josé, juan, carlos, luis, antonio, joão, pedro, maría,
  ana, carmen, jean, pierre, marie, hans, jan, giuseppe, marco, ivan, olga, mohammed, muhammad,
  ahmed, ali, fatima, priya, raj, wei, smith, johnson, williams, brown, jones, miller, davis,
  wilson, taylor, anderson, moore, martin, evans, garcía, rodríguez, martínez, hernández, lópez,
  gonzález, pérez, sánchez, silva, santos, oliveira, souza, müller, schmidt, schneider, fischer,
  weber, dubois, bernard, rossi, russo, jansen, de vries, de jong, bakker, nowak, kowalski, ivanov,
  yılmaz, khan, singh, kumar, patel, sharma, wang, li, zhang, liu, chen, lee, kim, nguyen, tran,
  sato, suzuki, tanaka
