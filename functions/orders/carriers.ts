/** `{}` stands for the tracking number. India Post's and DTDC's pages make the buyer type it. */
const TRACKING_PAGES: Record<string, string> = {
  'Amazon Shipping': 'https://track.amazon.in/tracking/{}',
  'Blue Dart': 'https://www.bluedart.com/trackdartresultthirdparty?trackFor=0&trackNo={}',
  Delhivery: 'https://www.delhivery.com/track/package/{}',
  DTDC: 'https://www.dtdc.com/track-your-shipment/?awb={}',
  'Ecom Express': 'https://ecomexpress.in/tracking/?awb_field={}',
  Ekart: 'https://ekartlogistics.com/shipmenttrack/{}',
  FedEx: 'https://www.fedex.com/fedextrack/?trknbr={}',
  'India Post': 'https://www.indiapost.gov.in/',
  Shadowfax: 'https://tracker.shadowfax.in/#/track/{}',
  Shiprocket: 'https://shiprocket.co/tracking/{}',
  'Speed Post': 'https://www.indiapost.gov.in/',
  Xpressbees: 'https://www.xpressbees.com/shipment/tracking?awbNo={}',
};

export const CARRIERS = Object.keys(TRACKING_PAGES);

/** Case, spaces and hyphens differ between a label, a store and a person's typing. */
export const comparable = (text = ''): string => text.toLowerCase().replace(/[\s._-]/g, '');

/** "bluedart" and "Blue Dart Express" are both Blue Dart. */
export function knownCarrier(name: string): string | undefined {
  return CARRIERS.find((carrier) => comparable(name).startsWith(comparable(carrier)));
}

export function trackingUrlOf(carrier: string, trackingNumber: string): string | undefined {
  return TRACKING_PAGES[knownCarrier(carrier) ?? '']?.replace('{}', encodeURIComponent(trackingNumber));
}
