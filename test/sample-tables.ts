import iconv from 'iconv-lite';

export const cleanSales = `Order,Region,Date,Units,Revenue
0041,Köln,2024-01-02,3,1234.56
0042,Zürich,2024-02-03,1200,99.5
0043,Köln,2024-03-04,7,-200.25
0044,Málaga,2024-04-05,15,5400
0045,Zürich,2024-05-06,2,2750.1
`;

/** The same rows, as a German Excel saves a report. */
export const messySales: Buffer = iconv.encode(
  [
    'Umsätze 2024;;;;;',
    'Stand:;31.05.2024;;;;',
    ';;;;;',
    'Order;Region;Date;Units;Revenue;',
    '0041;Köln;02.01.2024;3;1.234,56 €;',
    '0042;Zürich;03.02.2024;1.200;99,50 €;',
    ';;;;;',
    '0043; Köln ;04.03.2024;7;-200,25 €;',
    '0044;Málaga;05.04.2024;15;5.400,00 €;',
    '0045;Zürich;06.05.2024;2;2.750,10 €;',
    'Summe;;;1.227;9.283,91 €;',
    '',
    'Quelle: Buchhaltung;;;;;',
  ].join('\r\n'),
  'windows-1252',
);
