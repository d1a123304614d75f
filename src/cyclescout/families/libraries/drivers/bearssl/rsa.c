#include "glue.h"

int drive_rsa_public(uint8_t *output, const rsa_job *job, void *prepared)
{
    (void)prepared;
    br_rsa_public_key key = {KEY_BYTES(job->n), KEY_BYTES(job->e)};
    return !BR_TUNED_RSA_PUBLIC(memcpy(output, BYTES(job->input)), job->input->length, &key);
}

int drive_rsa_private(uint8_t *output, const rsa_job *job, void *prepared)
{
    (void)prepared;
    uint32_t bits = 8 * job->n->length;
    for (uint8_t top = job->n->bytes[0]; top < 0x80; top <<= 1)
        bits--;
    br_rsa_private_key key = {
        bits, KEY_BYTES(job->p), KEY_BYTES(job->q), KEY_BYTES(job->dp), KEY_BYTES(job->dq), KEY_BYTES(job->q_inverse),
    };
    return !BR_TUNED_RSA_PRIVATE(memcpy(output, BYTES(job->input)), &key);
}
