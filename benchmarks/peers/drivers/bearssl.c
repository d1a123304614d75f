#include <string.h>

#include "bearssl.h"
#include "driver.h"

static br_rsa_public_key public_key;
static br_rsa_private_key private_key;

#define NUMBER(name) (unsigned char *)key->name->bytes, key->name->length

void peer_open(const peer_key *key)
{
    public_key = (br_rsa_public_key){NUMBER(n), NUMBER(e)};
    private_key = (br_rsa_private_key){
        8 * key->n->length, NUMBER(p), NUMBER(q), NUMBER(dp), NUMBER(dq), NUMBER(q_inverse),
    };
}

void peer_private(uint8_t *output, const uint8_t *input, size_t length)
{
    PEER_PRIVATE(memcpy(output, input, length), &private_key);
}

void peer_public(uint8_t *output, const uint8_t *input, size_t length)
{
    PEER_PUBLIC(memcpy(output, input, length), length, &public_key);
}
