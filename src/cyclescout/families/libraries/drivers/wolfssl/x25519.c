#include "glue.h"

#include <wolfssl/wolfcrypt/curve25519.h>

static curve25519_key *empty_key(void)
{
    curve25519_key *key = calloc(1, sizeof *key);
    wc_curve25519_init(key);
    return key;
}

int drive_x25519_generate(uint8_t *output, const key_job *job, void *prepared)
{
    (void)job, (void)prepared;
    curve25519_key *key = empty_key();
    word32 length = CURVE25519_KEYSIZE;
    return wc_curve25519_make_key(new_generator(), length, key) ||
           wc_curve25519_export_key_raw_ex(key, output, &length, output + length, &length, EC25519_LITTLE_ENDIAN);
}

void *prepare_x25519_agree(const key_job *job)
{
    curve25519_key *key = empty_key();
    wc_curve25519_import_private_ex(BYTES(job->secret), key, EC25519_LITTLE_ENDIAN);
#ifdef WOLFSSL_CURVE25519_BLINDING
    wc_curve25519_set_rng(key, new_generator());
#endif
    return key;
}

int drive_x25519_agree(uint8_t *output, const key_job *job, void *key)
{
    curve25519_key *peer = empty_key();
    return wc_curve25519_import_public_ex(BYTES(job->public_key), peer, EC25519_LITTLE_ENDIAN) ||
           wc_curve25519_shared_secret_ex(key, peer, output, &(word32){CURVE25519_KEYSIZE}, EC25519_LITTLE_ENDIAN);
}
