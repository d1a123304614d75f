/* Raises the result to e, modulo n. After a fault in one half of CRT, a result that got out would reveal the primes. */
#include "pk/pk.h"

CS_ROUTINE bool cs_pk_check(const cs_pk_request *request, cs_limb *workspace)
{
    CS_TRACE((), ());
    const cs_ring_method *method = request->program->ring;
    const cs_pk_key *key = request->key->public_key;
    cs_ring ring;
    size_t n = cs_ring_limbs(method, key->modulus);
    cs_limb *x = workspace + n, *scratch = cs_ring_open(&ring, method, key->modulus, x);
    cs_mp_copy(x, workspace, n);
    method->enter(x, &ring, scratch);
    cs_power_binary(x, key->exponent, NULL, &ring, scratch);
    method->leave(x, &ring, scratch);

    cs_limb wrong = cs_pk_load(scratch, request->input, request->length, method, key->modulus);
    wrong |= cs_ct_below(x, scratch, n) | cs_ct_below(scratch, x, n);
    wrong |= cs_ct_below(workspace, key->modulus->value, n) ^ 1;
    return !wrong;
}
