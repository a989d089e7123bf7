type PinRange = [first: number, last: number];

export interface IndianState {
  /** As a GSTIN starts. */
  gstCode: string;
  name: string;
  /** Ranges of a PIN code's first three digits. They overlap where a postal district crosses a border. */
  pinRanges: PinRange[];
  /** Codes and other spellings. The first is the ISO 3166-2 code. */
  aliases: string[];
}

function state(gstCode: string, name: string, pins: string, aliases: string): IndianState {
  const pinRanges = pins
    .split(' ')
    .map((range): PinRange => [Number(range.slice(0, 3)), Number(range.slice(-3))]);
  return { gstCode, name, pinRanges, aliases: aliases.split(', ') };
}

export const INDIAN_STATES: IndianState[] = [
  state(
    '35',
    'Andaman and Nicobar Islands',
    '744',
    'AN, Andaman Nicobar, Andaman, Andamans, अंडमान और निकोबार',
  ),
  state('37', 'Andhra Pradesh', '507 515-535', 'AP, AD, Andhra, आंध्र प्रदेश'),
  state('12', 'Arunachal Pradesh', '790-792', 'AR, Arunachal, अरुणाचल प्रदेश'),
  state('18', 'Assam', '781-788', 'AS, Asom, असम'),
  state('10', 'Bihar', '800-814 821 823-824 841-855', 'BR, बिहार'),
  state('04', 'Chandigarh', '140 160', 'CH, चंडीगढ़'),
  state('22', 'Chhattisgarh', '490-497', 'CG, CT, Chattisgarh, Chhatisgarh, छत्तीसगढ़'),
  state(
    '26',
    'Dadra and Nagar Haveli and Daman and Diu',
    '362 396',
    'DH, DN, DD, Dadra Nagar Haveli, Daman Diu, Daman, Diu',
  ),
  state(
    '07',
    'Delhi',
    '110',
    'DL, New Delhi, NCT Delhi, National Capital Territory Delhi, Delhi NCR, दिल्ली, नई दिल्ली',
  ),
  state('30', 'Goa', '403', 'GA, गोवा'),
  state('24', 'Gujarat', '360-396', 'GJ, Gujrat, गुजरात'),
  state('06', 'Haryana', '121-136', 'HR, हरियाणा'),
  state('02', 'Himachal Pradesh', '171-177', 'HP, Himachal, हिमाचल प्रदेश'),
  state('01', 'Jammu and Kashmir', '180-194', 'JK, Jammu, Kashmir, जम्मू और कश्मीर'),
  state('20', 'Jharkhand', '813-835', 'JH, झारखंड, झारखण्ड'),
  state('29', 'Karnataka', '560-591', 'KA, Karnatak, कर्नाटक'),
  state('32', 'Kerala', '670-695', 'KL, Keralam, Kerela, केरल'),
  state('38', 'Ladakh', '194', 'LA, लद्दाख'),
  state('31', 'Lakshadweep', '682', 'LD, लक्षद्वीप'),
  state('23', 'Madhya Pradesh', '450-488', 'MP, मध्य प्रदेश'),
  state('27', 'Maharashtra', '400-402 404-445', 'MH, Maharastra, महाराष्ट्र'),
  state('14', 'Manipur', '795', 'MN, मणिपुर'),
  state('17', 'Meghalaya', '781-783 793-794', 'ML, मेघालय'),
  state('15', 'Mizoram', '796', 'MZ, मिज़ोरम'),
  state('13', 'Nagaland', '797-798', 'NL, नागालैंड'),
  state('21', 'Odisha', '751-770', 'OD, OR, Orissa, ओडिशा'),
  state('34', 'Puducherry', '533 605 607 609 673', 'PY, Pondicherry, पुदुचेरी'),
  state('03', 'Punjab', '140-160', 'PB, Panjab, पंजाब'),
  state('08', 'Rajasthan', '301-345', 'RJ, राजस्थान'),
  state('11', 'Sikkim', '737', 'SK, सिक्किम'),
  state('33', 'Tamil Nadu', '600-643', 'TN, तमिलनाडु'),
  state('36', 'Telangana', '500-509', 'TS, TG, Telengana, तेलंगाना'),
  state('16', 'Tripura', '799', 'TR, त्रिपुरा'),
  state('09', 'Uttar Pradesh', '201-285', 'UP, उत्तर प्रदेश'),
  state('05', 'Uttarakhand', '244 246-249 262-263', 'UK, UT, UA, Uttaranchal, Uttrakhand, उत्तराखंड, उत्तराखण्ड'),
  state('19', 'West Bengal', '700-736 738-743', 'WB, Bengal, Paschim Banga, पश्चिम बंगाल'),
];

const spellingKey = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^in-|\b(and|of|state|islands|the)\b|और|[^\p{L}\p{M}\d]/gu, '');

const BY_SPELLING = new Map(
  INDIAN_STATES.flatMap((each) =>
    [each.name, each.gstCode, ...each.aliases].map((spelling) => [spellingKey(spelling), each] as const),
  ),
);

/** By name, postal or ISO code, or two-digit GST code, in any case or spacing. */
export function findState(text: string): IndianState | undefined {
  return BY_SPELLING.get(spellingKey(text));
}

/** The states that a six-digit PIN code can be in. None if there is no such code. */
export function statesOfPin(pin: string): IndianState[] {
  const prefix = Number(pin.slice(0, 3));
  // The Army Postal Service's codes say nothing of the place.
  if (prefix >= 900 && prefix < 950) return INDIAN_STATES;
  return INDIAN_STATES.filter(({ pinRanges }) =>
    pinRanges.some(([first, last]) => first <= prefix && prefix <= last),
  );
}
