// cryptopp ALGORITHM: for each line "KEY DATA" in hex, prints the data encrypted in ECB, or its digest or HMAC.
#include <cryptopp/hmac.h>
#include <cryptopp/mars.h>
#include <cryptopp/rc6.h>
#include <cryptopp/serpent.h>
#include <cryptopp/twofish.h>
#include <cryptopp/whrlpool.h>

#include <cstdio>
#include <iostream>
#include <vector>

using namespace CryptoPP;
using Bytes = std::vector<byte>;

static Bytes from_hex(const std::string &text)
{
    Bytes bytes;
    for (size_t at = 0; at < text.size(); at += 2)
        bytes.push_back(std::stoi(text.substr(at, 2), nullptr, 16));
    return bytes;
}

template <class Cipher> static Bytes encrypt(const Bytes &key, Bytes data)
{
    typename Cipher::Encryption cipher(key.data(), key.size());
    for (size_t at = 0; at < data.size(); at += Cipher::BLOCKSIZE)
        cipher.ProcessBlock(&data[at]);
    return data;
}

static Bytes hash(HashTransformation &&function, const Bytes &data)
{
    Bytes digest(function.DigestSize());
    function.CalculateDigest(digest.data(), data.data(), data.size());
    return digest;
}

int main(int, char **arguments)
{
    const std::string name = arguments[1];
    for (std::string key_hex, data_hex; std::cin >> key_hex >> data_hex; std::puts("")) {
        const Bytes key = from_hex(key_hex), data = from_hex(data_hex);
        for (byte each : name == "mars"      ? encrypt<MARS>(key, data)
                         : name == "rc6"     ? encrypt<RC6>(key, data)
                         : name == "twofish" ? encrypt<Twofish>(key, data)
                         : name == "serpent" ? encrypt<Serpent>(key, data)
                         : name == "digest"  ? hash(Whirlpool(), data)
                                             : hash(HMAC<Whirlpool>(key.data(), key.size()), data))
            std::printf("%02x", each);
    }
}
