// Words of languages that have no pack of their own, and words that belong to none. `mul` is ISO 639's code for that.
import type { RedactPack } from '../topics/redact.ts'

export const redact: RedactPack = {
  passwordCues: 'adgangskode, passord, salasana, heslo, jelszó, nenosiri',
  idCues: 'hetu, cnp',
  weakIdCues: 'cpr',
  phoneCues: '☎, ✆',
  nameParticles: 'bin, al',
  familyEndings: `sson, dsen, gsen, ksen, lsen, nsen, rsen, dottir, dóttir, ev, eva, ov, ova, vich, vic, vić, vič,
    cka, cki, cky, ska, ski, sky, enko, escu, anen, inen, onen, unen, oglu, oğlu, poulos, shvili, dze`,
  brands: `Adolfo Domínguez, Alexander McQueen, Calvin Klein, Carolina Herrera, Charles Schwab, Charlotte Tilbury,
    Christian Dior, Christian Louboutin, Eddie Bauer, Elizabeth Arden, Emporio Armani, Estée Lauder, Estee Lauder,
    Giorgio Armani, Harley Davidson, Harley-Davidson, Helly Hansen, Jack Wolfskin, Jim Beam, Jimmy Choo, John Deere,
    Johnnie Walker, Karl Lagerfeld, Kate Spade, Levi Strauss, Louis Vuitton, Marc Jacobs, Massimo Dutti, Michael Kors,
    Morgan Stanley, Paco Rabanne, Pierre Cardin, Ralph Lauren, Salvatore Ferragamo, Stella McCartney, Steve Madden,
    Tim Hortons, Tommy Bahama, Tommy Hilfiger, Tory Burch, Walt Disney, Yves Rocher, Yves Saint Laurent`,
  streetsBeforeName: 'Carrer, Avinguda, Passeig, Rúa',
  streetsBeforeNumber: `vej, gade, vei, veien, vegen, katu, tie, kuja, vegur, braut, stræti, straeti, utca, útja, út,
    u, tér, körút, rkp, cesta`,
}
