#include "glue.h"

#include <wolfssl/wolfcrypt/ed25519.h>

/* It is imported as trusted, since verifying decodes the point anyway. */
void *prepare_ed25519_verify(const key_job *job)
{
    ed25519_key *key = calloc(1, sizeof *key);
    wc_ed25519_init(key);
    wc_ed25519_import_public_ex(BYTES(job->public_key), key, 1);
    return key;
}

int drive_ed25519_verify(uint8_t *output, const key_job *job, void *key)
{
    (void)output;
    int is_valid = 0;
    return wc_ed25519_verify_msg(BYTES(job->signature), BYTES(job->message), &is_valid, key) || !is_valid;
}

void *prepare_ed25519_sign(const key_job *job)
{
    ed25519_key *key = calloc(1, sizeof *key);
    wc_ed25519_init(key);
    wc_ed25519_import_private_key_ex(BYTES(job->secret), BYTES(job->public_key), key, 1);
    return key;
}

int drive_ed25519_sign(uint8_t *output, const key_job *job, void *key)
{
    return wc_ed25519_sign_msg(BYTES(job->message), output, &(word32){ED25519_SIG_SIZE}, key);
}
