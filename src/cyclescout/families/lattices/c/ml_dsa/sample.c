#include "ml_dsa/ring.h"

typedef int32_t coefficient;
enum { Q = CS_DSA_Q, FIELD_BITS = 24, CANDIDATE_MASK = 0x7fffff };
#define UNIFORM cs_dsa_uniform
#include "lattice/uniform.h"

CS_ROUTINE void cs_dsa_draw_challenge(const cs_keccak *keccak, cs_sponge *sponge, cs_dsa_challenge *challenge,
                                      unsigned weight)
{
    CS_TRACE((), (lanes, draws, accepted));
    CS_COUNT(accepted, weight);
    cs_sponge_squeeze(keccak, sponge, challenge->signs, sizeof challenge->signs);
    uint8_t lane[8], *place = challenge->places;
    LATTICE_ROLLED
    for (unsigned top = CS_COEFFICIENTS - weight, drawn = 0; top != CS_COEFFICIENTS; drawn++) {
        CS_COUNT(draws, 1);
        if (drawn % sizeof lane == 0) {
            CS_COUNT(lanes, 1);
            cs_sponge_squeeze(keccak, sponge, lane, sizeof lane);
        }
        if (lane[drawn % sizeof lane] <= top) {
            *place++ = lane[drawn % sizeof lane];
            top++;
        }
    }
}

CS_ROUTINE void cs_dsa_spread_challenge(int32_t *p, const cs_dsa_challenge *challenge, unsigned weight)
{
    CS_TRACE((), (terms));
    CS_COUNT(terms, weight);
    lattice_clear(p, CS_COEFFICIENTS * sizeof *p);
    LATTICE_ROLLED
    for (unsigned i = 0; i != weight; i++) {
        const unsigned place = challenge->places[i];
        p[CS_COEFFICIENTS - weight + i] = p[place];
        p[place] = 1 - 2 * (int32_t)lattice_opaque((uint32_t)challenge->signs[i / 8] >> i % 8 & 1);
    }
}
