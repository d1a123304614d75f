#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/rsa.h>

#include "driver.h"

static RsaKey rsa;

#define LOAD(field, name) mp_read_unsigned_bin(&rsa.field, key->name->bytes, key->name->length)

void peer_open(const peer_key *key)
{
    wc_InitRsaKey(&rsa, NULL);
    rsa.type = RSA_PRIVATE;
    LOAD(n, n);
    LOAD(e, e);
    LOAD(p, p);
    LOAD(q, q);
    LOAD(dP, dp);
    LOAD(dQ, dq);
    LOAD(u, q_inverse);
}

void peer_private(uint8_t *output, const uint8_t *input, size_t length)
{
    wc_RsaFunction(input, length, output, &(word32){length}, RSA_PRIVATE_ENCRYPT, &rsa, NULL);
}

void peer_public(uint8_t *output, const uint8_t *input, size_t length)
{
    wc_RsaFunction(input, length, output, &(word32){length}, RSA_PUBLIC_DECRYPT, &rsa, NULL);
}
