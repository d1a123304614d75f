/* The modes, written once. The including file defines BLOCK_BYTES, and MODE(name) to name the routines. */
#include "symmetric/common/block.h"

enum { WORDS = BLOCK_BYTES / 4 };
#define EACH_WORD(i) CS_UNROLL_BY(4) for (size_t i = 0; i < WORDS; i++)

CS_ROUTINE void MODE(ecb)(const cs_block_cipher *cipher, const void *context, uint8_t *output,
                          const cs_message *message, uint8_t *scratch)
{
    CS_TRACE((), ());
    (void)scratch;
    cipher->process(context, output, message->input, message->input_bytes / BLOCK_BYTES * message->streams);
}

CS_ROUTINE void MODE(cbc_encrypt)(const cs_block_cipher *cipher, const void *context, uint8_t *output,
                                  const cs_message *message, uint8_t *scratch)
{
    CS_TRACE((), (streams, blocks));
    cs_block_function *const process = cipher->process;
    const uint8_t *input = message->input, *iv = message->iv;
    CS_ROLLED
    for (size_t left = message->streams; left; left--, iv += BLOCK_BYTES) {
        CS_COUNT(streams, 1);
        EACH_WORD(i) cs_put_word(scratch, i, cs_load_le32(iv + 4 * i));
        const uint8_t *chain = scratch, *end = input + message->input_bytes;
        CS_ROLLED
        do {
            CS_COUNT(blocks, 1);
            EACH_WORD(i) cs_put_word(output, i, cs_get_word(input, i) ^ cs_get_word(chain, i));
            process(context, output, output, 1);
            chain = output;
            output += BLOCK_BYTES;
        } while ((input += BLOCK_BYTES) != end);
    }
}

/* The scratch holds the latest block of each stream in a batch. */
CS_ROUTINE void MODE(cbc_encrypt_across)(const cs_block_cipher *cipher, const void *context, uint8_t *output,
                                         const cs_message *message, uint8_t *scratch)
{
    CS_TRACE((), (batches, streams, steps, blocks));
    const size_t stride = message->input_bytes, most = cipher->batch_bytes / BLOCK_BYTES;
    const uint8_t *input = message->input, *iv = message->iv;
    CS_ROLLED
    for (size_t left = message->streams, count; left; left -= count) {
        count = left < most ? left : most;
        CS_COUNT(batches, 1);
        CS_COUNT(streams, count);
        uint8_t *const end = scratch + count * BLOCK_BYTES;
        CS_ROLLED
        for (uint8_t *chain = scratch; chain != end; chain += BLOCK_BYTES, iv += BLOCK_BYTES)
            EACH_WORD(i) cs_put_word(chain, i, cs_load_le32(iv + 4 * i));
        CS_ROLLED
        for (size_t start = 0; start != stride; start += BLOCK_BYTES) {
            CS_COUNT(steps, 1);
            CS_COUNT(blocks, count);
            size_t at = start;
            CS_ROLLED
            for (uint8_t *chain = scratch; chain != end; chain += BLOCK_BYTES, at += stride)
                EACH_WORD(i) cs_put_word(chain, i, cs_get_word(chain, i) ^ cs_get_word(input + at, i));
            cipher->process(context, scratch, scratch, count);
            at = start;
            CS_ROLLED
            for (uint8_t *chain = scratch; chain != end; chain += BLOCK_BYTES, at += stride)
                EACH_WORD(i) cs_put_word(output + at, i, cs_get_word(chain, i));
        }
        input += count * stride;
        output += count * stride;
    }
}

CS_ROUTINE void MODE(cbc_decrypt)(const cs_block_cipher *cipher, const void *context, uint8_t *output,
                                  const cs_message *message, uint8_t *scratch)
{
    CS_TRACE((), (streams, batches, short_batches, blocks));
    const uint8_t *input = message->input, *iv = message->iv;
    CS_ROLLED
    for (size_t left = message->streams; left; left--, iv += BLOCK_BYTES) {
        CS_COUNT(streams, 1);
        uint32_t chain[WORDS];
        EACH_WORD(i) chain[i] = cs_load_le32(iv + 4 * i);
        CS_ROLLED
        for (size_t rest = message->input_bytes, bytes; rest; rest -= bytes) {
            bytes = rest < cipher->batch_bytes ? rest : cipher->batch_bytes;
            CS_COUNT(batches, 1);
            CS_COUNT(short_batches, bytes < cipher->batch_bytes);
            CS_COUNT(blocks, bytes / BLOCK_BYTES);
            cipher->process(context, scratch, input, bytes / BLOCK_BYTES);
            const uint8_t *plain = scratch, *end = input + bytes;
            CS_ROLLED
            do {
                EACH_WORD(i) {
                    uint32_t next = cs_get_word(input, i);
                    cs_put_word(output, i, cs_get_word(plain, i) ^ chain[i]);
                    chain[i] = next;
                }
                plain += BLOCK_BYTES;
                output += BLOCK_BYTES;
            } while ((input += BLOCK_BYTES) != end);
        }
    }
}

CS_ROUTINE void MODE(ctr)(const cs_block_cipher *cipher, const void *context, uint8_t *output,
                          const cs_message *message, uint8_t *scratch)
{
    CS_TRACE((), (streams, batches, short_batches, blocks));
    const uint8_t *input = message->input, *iv = message->iv;
    CS_ROLLED
    for (size_t left = message->streams; left; left--, iv += BLOCK_BYTES) {
        CS_COUNT(streams, 1);
        uint32_t nonce[WORDS], counter = cs_load_be32(iv + BLOCK_BYTES - 4);
        EACH_WORD(i) nonce[i] = cs_load_le32(iv + 4 * i);
        CS_ROLLED
        for (size_t rest = message->input_bytes, bytes; rest; rest -= bytes) {
            bytes = rest < cipher->batch_bytes ? rest : cipher->batch_bytes;
            const size_t count = (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
            CS_COUNT(batches, 1);
            CS_COUNT(short_batches, bytes < cipher->batch_bytes);
            CS_COUNT(blocks, count);
            uint8_t *block = scratch, *end = scratch + count * BLOCK_BYTES;
            CS_ROLLED
            do {
                CS_UNROLL_BY(4)
                for (size_t i = 0; i < WORDS - 1; i++)
                    cs_put_word(block, i, nonce[i]);
                cs_store_be32(block + BLOCK_BYTES - 4, counter++);
            } while ((block += BLOCK_BYTES) != end);
            cipher->process(context, scratch, scratch, count);
            cs_xor(output, input, scratch, bytes);
            input += bytes;
            output += bytes;
        }
    }
}
