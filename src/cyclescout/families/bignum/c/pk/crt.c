/* An exponentiation modulo each prime, joined in Garner's form: mq + q ((mp - mq) / q mod p). Either may be larger. */
#include "pk/pk.h"

/* Leaves the power at the start of `memory`. */
CS_ROUTINE void cs_pk_crt_half(cs_ring *ring, const cs_pk_key *half, const cs_pk_request *request, cs_limb *memory)
{
    CS_TRACE((), (blindings));
    const cs_pk_program *program = request->program;
    size_t input_limbs = cs_pk_limbs_for_bytes(request->length);
    cs_limb *scratch = cs_ring_open(ring, program->ring, half->modulus, memory);
    cs_mp_from_bytes(scratch, request->input, request->length);
    cs_ring_remainder(memory, scratch, input_limbs, 0, ring, scratch + input_limbs);
    program->ring->enter(memory, ring, scratch);
    CS_COUNT(blindings, program->blind != NULL);
    if (program->blind)
        program->blind(memory, half, request, ring, scratch);
    else
        program->power->power(memory, half->exponent, program->power, ring, scratch);
    program->ring->leave(memory, ring, scratch);
}

CS_ROUTINE void cs_pk_crt(const cs_pk_request *request, cs_limb *workspace)
{
    CS_TRACE((), (p_limbs));
    const cs_pk_private_key *key = request->key;
    const cs_ring_method *method = request->program->ring;
    cs_ring ring;
    cs_pk_crt_half(&ring, key->q, request, workspace);
    size_t qn = ring.limbs;
    cs_limb *mq = workspace, *mp = mq + qn;
    cs_pk_crt_half(&ring, key->p, request, mp);
    size_t pn = ring.limbs;
    CS_COUNT(p_limbs, pn);

    /* h = mp + (p - mq mod p), with one limb more, is never negative. It takes the place of mp. */
    cs_limb *h = mp, *t = h + pn + 1;
    cs_ring_remainder(t, mq, qn, 0, &ring, t + pn);
    method->subtract_if(t, key->p->modulus->value, t, pn, 1);
    h[pn] = cs_mp_add(h, t, mp, pn);
    cs_mp_zero(t, pn);
    CS_ROLLED
    for (size_t i = 0; i <= pn; i++)
        t[pn + i] = method->row(t + i, key->q_inverse, pn, h[i]);
    cs_ring_remainder(h, t, 2 * pn + 1, 0, &ring, t + 2 * pn + 1);

    /* The product starts from mq in place of zero. Each of its high limbs replaces the limb of h just used. */
    CS_ROLLED
    for (size_t i = 0; i < pn; i++)
        mq[qn + i] = method->row(mq + i, key->q->modulus->value, qn, h[i]);
}
