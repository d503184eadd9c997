//! What is inside a signature's envelope (S/MIME, or a `.p7m` file). The signature itself is not checked.

use yasna::{ASN1Error, ASN1ErrorKind, Tag};

use crate::Error;

/// The object identifier of PKCS #7 up to its last part, which says whether the content is signed or encrypted.
const PKCS7: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07";
const SIGNED: u8 = 2;

fn kind(bytes: &[u8]) -> Option<u8> {
    let mut heads = bytes.windows(PKCS7.len() + 1).take(7).filter(|_| bytes[0] == 0x30);
    heads.find(|head| head.starts_with(PKCS7))?.last().copied()
}

pub(in crate::formats) fn has_signature(bytes: &[u8]) -> bool {
    kind(bytes).is_some()
}

/// It is empty where the signature stands beside what it signs.
pub(in crate::formats) fn content(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    if kind(bytes) != Some(SIGNED) {
        return Err(Error::UnsupportedEncryption);
    }
    let mut content = None;
    // The certificates and signatures that follow are left unread, which the parser takes for an error.
    let _ = yasna::parse_ber(bytes, |reader| {
        reader.read_sequence(|envelope| {
            envelope.next().read_oid()?;
            envelope.next().read_tagged(Tag::context(0), |reader| {
                reader.read_sequence(|signed| {
                    signed.next().read_u8()?;
                    signed.next().read_der()?;
                    signed.next().read_sequence(|inner| {
                        inner.next().read_oid()?;
                        let bytes = inner.read_optional(|reader| {
                            reader.read_tagged(Tag::context(0), |reader| reader.read_bytes())
                        })?;
                        content = Some(bytes.unwrap_or_default());
                        Err::<(), _>(ASN1Error::new(ASN1ErrorKind::Extra))
                    })
                })
            })
        })
    });
    content.ok_or(Error::damaged("p7m"))
}
