#include "symmetric/common/aead.h"

CS_ROUTINE void cs_absorb_padded(cs_absorber *absorb, void *context, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), (has_blocks, has_copies, copies));
    size_t done = (uintptr_t)input & 3 ? 0 : bytes & ~(size_t)15;
    if (done) {
        CS_COUNT(has_blocks, 1);
        absorb(context, input, done / 16);
    }
    CS_COUNT(has_copies, done < bytes);
    CS_ROLLED
    for (; done < bytes; done += 16) {
        CS_COUNT(copies, 1);
        uint32_t block[4];
        block[0] = block[1] = block[2] = block[3] = 0;
        cs_copy(block, input + done, bytes - done < 16 ? bytes - done : 16);
        absorb(context, (const uint8_t *)block, 1);
    }
}

CS_INLINE cs_message with_input(const cs_message *message, const uint8_t *input, size_t bytes)
{
    return (cs_message){NULL, 0, message->iv, message->associated, message->associated_bytes, input, bytes, 1};
}

CS_ROUTINE void cs_aead_seal(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message)
{
    CS_TRACE((), ());
    const cs_message sealed = with_input(message, output, message->input_bytes);
    aead->crypt(aead, context, output, message);
    aead->tag(aead, context, output + sealed.input_bytes, &sealed);
}

CS_ROUTINE bool cs_aead_open(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message)
{
    CS_TRACE((), ());
    if (message->input_bytes < CS_TAG_BYTES)
        return false;
    const cs_message sealed = with_input(message, message->input, message->input_bytes - CS_TAG_BYTES);
    uint8_t tag[CS_TAG_BYTES];
    aead->tag(aead, context, tag, &sealed);
    uint32_t difference = 0;
    CS_ROLLED
    for (size_t at = 0; at < CS_TAG_BYTES; at += 4)
        difference |= cs_load_le32(tag + at) ^ cs_load_le32(sealed.input + sealed.input_bytes + at);
    if (difference)
        return false;
    if (sealed.input_bytes)
        aead->crypt(aead, context, output, &sealed);
    return true;
}

CS_ROUTINE void cs_aead_seal_message(const cs_aead *aead, const cs_message *message, uint8_t *output,
                                     uint8_t *workspace)
{
    CS_TRACE((), ());
    aead->set_key(aead, workspace, message->key, message->key_bytes);
    cs_aead_seal(aead, workspace, output, message);
}

CS_ROUTINE bool cs_aead_open_message(const cs_aead *aead, const cs_message *message, uint8_t *output,
                                     uint8_t *workspace)
{
    CS_TRACE((), ());
    aead->set_key(aead, workspace, message->key, message->key_bytes);
    return cs_aead_open(aead, workspace, output, message);
}
