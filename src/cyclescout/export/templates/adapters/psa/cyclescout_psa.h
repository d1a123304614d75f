/*
 * The entry points of a transparent driver for PSA Crypto. They are the same in every export.
 *
 * Each returns PSA_ERROR_NOT_SUPPORTED for a key or an algorithm that the export has no stage for, so that the caller
 * falls back. A key is in PSA's export format. The driver keeps no state: a call takes its memory from mbedtls_calloc,
 * and wipes and frees it before it returns.
 */
#ifndef CYCLESCOUT_PSA_H
#define CYCLESCOUT_PSA_H

#include "psa/crypto.h"

#ifdef __cplusplus
extern "C" {
#endif

psa_status_t cyclescout_transparent_sign_hash(const psa_key_attributes_t *attributes, const uint8_t *key,
                                              size_t key_size, psa_algorithm_t alg, const uint8_t *hash,
                                              size_t hash_length, uint8_t *signature, size_t signature_size,
                                              size_t *signature_length);

psa_status_t cyclescout_transparent_verify_hash(const psa_key_attributes_t *attributes, const uint8_t *key,
                                                size_t key_size, psa_algorithm_t alg, const uint8_t *hash,
                                                size_t hash_length, const uint8_t *signature, size_t signature_length);

psa_status_t cyclescout_transparent_key_agreement(const psa_key_attributes_t *attributes, const uint8_t *key,
                                                  size_t key_size, psa_algorithm_t alg, const uint8_t *peer,
                                                  size_t peer_length, uint8_t *secret, size_t secret_size,
                                                  size_t *secret_length);

psa_status_t cyclescout_transparent_generate_key(const psa_key_attributes_t *attributes, uint8_t *key, size_t key_size,
                                                 size_t *key_length);

psa_status_t cyclescout_transparent_export_public_key(const psa_key_attributes_t *attributes, const uint8_t *key,
                                                      size_t key_size, uint8_t *data, size_t data_size,
                                                      size_t *data_length);

#ifdef __cplusplus
}
#endif

#endif
