/* Whole uses of a key through PSA Crypto: its import, one operation, and its destruction. `jobs.h` has the operands. */
#include <string.h>

#include "driver.h"
#include "psa/crypto.h"

typedef enum { GENERATE, AGREE, SIGN, VERIFY } operation;

typedef struct {
    operation operation;
    psa_key_type_t type;
    psa_algorithm_t alg;
    driver_bytes key, input, answer; /* the answer of a verification is the signature */
} job;

#include "jobs.h"

void driver_set_up(void *arena, size_t arena_bytes, void *prepare, const void *given);

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context, uint8_t *output,
                                             size_t size, size_t *length)
{
    (void)context;
    *length = size;
    return driver_random(output, size);
}

void set_up(void)
{
    static uint64_t arena[16384];
    driver_set_up(arena, sizeof arena, NULL, NULL);
    psa_crypto_init();
}

/* Returns 0 only for the oracle's answer. */
int run_job(size_t index)
{
    static const psa_key_usage_t usages[] = {0, PSA_KEY_USAGE_DERIVE, PSA_KEY_USAGE_SIGN_HASH, PSA_KEY_USAGE_VERIFY_HASH};
    const job *const own = &jobs[index];
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_key_id_t key;
    uint8_t output[256];
    size_t length = 0;
    psa_set_key_type(&attributes, own->type);
    psa_set_key_algorithm(&attributes, own->alg);
    psa_set_key_usage_flags(&attributes, usages[own->operation]);
    psa_status_t status = psa_import_key(&attributes, BYTES(&own->key), &key);
    if (status != PSA_SUCCESS)
        return status;
    switch (own->operation) {
    case GENERATE: status = psa_export_public_key(key, output, own->answer.length, &length); break;
    case AGREE: status = psa_raw_key_agreement(own->alg, key, BYTES(&own->input), output, own->answer.length, &length); break;
    case SIGN: status = psa_sign_hash(key, own->alg, BYTES(&own->input), output, own->answer.length, &length); break;
    case VERIFY: return psa_verify_hash(key, own->alg, BYTES(&own->input), BYTES(&own->answer)) || psa_destroy_key(key);
    }
    return status || psa_destroy_key(key) || length != own->answer.length || memcmp(output, own->answer.bytes, length);
}
