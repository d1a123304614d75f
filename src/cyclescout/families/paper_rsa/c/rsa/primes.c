#include "rsa/rsa.h"

CS_ROUTINE cs_limb *cs_rsa_prepare_primes(cs_rsa *rsa, cs_limb *memory)
{
    CS_TRACE((), ());
    const cs_number *p = rsa->key->p, *q = rsa->key->q;
    memory = cs_modulus_open(&rsa->moduli[0], rsa->program->multiplier, p->value, p->limbs, memory);
    return cs_modulus_open(&rsa->moduli[1], rsa->program->multiplier, q->value, q->limbs, memory);
}
