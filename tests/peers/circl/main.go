// CIRCL as a peer. "keygen" prints a secret and a public key, and "derive SECRET PUBLIC" prints the
// shared secret, all in hex.
package main

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"log"
	"os"

	"github.com/cloudflare/circl/dh/csidh"
)

func require(done bool, what string) {
	if !done {
		log.Fatal("cannot ", what)
	}
}

func argument(index int) []byte {
	bytes, err := hex.DecodeString(os.Args[index])
	require(err == nil, "read hex")
	return bytes
}

func main() {
	var secret csidh.PrivateKey
	var public csidh.PublicKey
	var secretBytes [csidh.PrivateKeySize]byte
	var curve [csidh.PublicKeySize]byte
	if os.Args[1] == "keygen" {
		require(csidh.GeneratePrivateKey(&secret, rand.Reader) == nil, "make a key")
		csidh.GeneratePublicKey(&public, &secret, rand.Reader)
		require(secret.Export(secretBytes[:]) && public.Export(curve[:]), "export the keys")
		fmt.Printf("%x %x\n", secretBytes, curve)
		return
	}
	require(secret.Import(argument(2)) && public.Import(argument(3)), "import the keys")
	require(csidh.DeriveSecret(&curve, &public, &secret, rand.Reader), "derive")
	fmt.Printf("%x\n", curve)
}
