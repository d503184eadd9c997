//! Making the stored index again from the passages, which are the truth.

use std::time::Instant;

use carrel_access::{Scope, sql};
use carrel_index::{Index, PartKey, VECTOR_BYTES};

use super::{embed, stored, with_context};
use crate::base::error::Result;
use crate::session::Call;

/// A part's stored index beside what its passages give.
struct Comparison {
    passage_count: usize,
    terms: stored::Terms,
    terms_are_sound: bool,
    vectors_are_sound: bool,
}

/// `None` for a part that the member may not search.
async fn compare(scope: &mut Scope<'_>, part: PartKey) -> Result<Option<Comparison>> {
    let sql = sql!("SELECT embedded, passage_count FROM parts WHERE id = ? AND is_indexed");
    let Some((embedded, counted)): Option<(u32, u32)> = scope.query(sql).bind(part).optional().await? else {
        return Ok(None);
    };
    let sql = sql!("SELECT context, text FROM passages WHERE part_id = ? ORDER BY ordinal");
    let passages: Vec<(String, String)> = scope.query(sql).bind(part).all().await?;
    let packed = stored::get(scope, &[part]).await?.remove(&part).unwrap_or_default();
    let words =
        scope.query(sql!("SELECT words FROM part_words WHERE part_id = ?")).bind(part).optional::<(String,)>().await?;
    let comparing = move || {
        let texts: Vec<String> = passages.iter().map(|(context, text)| with_context(context, text)).collect();
        let terms = stored::Terms::of(&texts);
        Comparison {
            passage_count: texts.len(),
            terms_are_sound: terms.packed == packed.terms
                && words.is_some_and(|(words,)| words == terms.words)
                && texts.len() == counted as usize,
            vectors_are_sound: packed.vectors.len() == embedded as usize * VECTOR_BYTES
                && Index::default().insert(part, &terms.packed, &packed.vectors).is_ok(),
            terms,
        }
    };
    Ok(Some(tokio::task::spawn_blocking(comparing).await?))
}

/// Rewrites the part's terms. Unsound vectors are dropped, and a job makes them again.
async fn rewrite(scope: &mut Scope<'_>, part: PartKey, found: Comparison) -> Result<()> {
    stored::put_terms(scope, part, &found.terms).await?;
    let sql = sql!(
        "UPDATE parts SET stamp = (SELECT content + 1 FROM moment), passage_count = ?, embedded = iif(?, embedded, 0)
               WHERE id = ?"
    );
    scope.query(sql).bind(found.passage_count as i64).bind(found.vectors_are_sound).bind(part).run().await?;
    if !found.vectors_are_sound {
        scope.query(sql!("DELETE FROM part_vectors WHERE part_id = ?")).bind(part).run().await?;
        embed::request_vectors(scope, part, None).await?;
    }
    Ok(())
}

/// Mends those of `parts` that the member may search and that differ from their passages. False if none did.
pub(super) async fn parts(call: &Call, parts: &[PartKey]) -> Result<bool> {
    let (started, mut has_mended) = (Instant::now(), false);
    for &part in parts {
        let mut scope = call.write().await?;
        if let Some(found) =
            compare(&mut scope, part).await?.filter(|found| !(found.terms_are_sound && found.vectors_are_sound))
        {
            rewrite(&mut scope, part, found).await?;
            has_mended = true;
        }
        scope.commit().await?;
    }
    if has_mended {
        call.step("rebuild_index").audit(&Ok(()), started).await;
    }
    Ok(has_mended)
}

/// Mends every part that the member may search.
pub(crate) async fn verify(call: &Call) -> Result<bool> {
    let all: Vec<(PartKey,)> = call.read().await?.query(sql!("SELECT id FROM parts WHERE is_indexed")).all().await?;
    parts(call, &all.into_iter().map(|(part,)| part).collect::<Vec<_>>()).await
}
