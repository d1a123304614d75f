#include "glue.h"

#include <wolfssl/wolfcrypt/rsa.h>

#define LOAD(field, operand) mp_read_unsigned_bin(&key->field, BYTES(job->operand))

void *prepare_rsa_public(const rsa_job *job)
{
    RsaKey *key = calloc(1, sizeof *key);
    wc_InitRsaKey(key, NULL);
    key->type = RSA_PUBLIC;
    LOAD(n, n);
    LOAD(e, e);
    return key;
}

int drive_rsa_public(uint8_t *output, const rsa_job *job, void *key)
{
    return wc_RsaFunction(BYTES(job->input), output, &(word32){job->n->length}, RSA_PUBLIC_DECRYPT, key, NULL);
}

#ifndef WOLFSSL_RSA_PUBLIC_ONLY
void *prepare_rsa_private(const rsa_job *job)
{
    RsaKey *key = prepare_rsa_public(job);
    key->type = RSA_PRIVATE;
    LOAD(d, d);
    LOAD(p, p);
    LOAD(q, q);
#ifndef RSA_LOW_MEM
    LOAD(dP, dp);
    LOAD(dQ, dq);
    LOAD(u, q_inverse);
#endif
    return key;
}

int drive_rsa_private(uint8_t *output, const rsa_job *job, void *key)
{
    word32 length = job->n->length;
    return wc_RsaFunction(BYTES(job->input), output, &length, RSA_PRIVATE_ENCRYPT, key, new_generator());
}
#endif
