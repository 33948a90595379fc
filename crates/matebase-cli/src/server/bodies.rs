//! The bodies of requests: one budget of memory for them all, and a deadline for each.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

/// The most bytes of all bodies together.
const BUDGET: usize = 32 << 20;
/// A body of more than `SMALL_BODY` bytes leaves `RESERVE` free, so that files never crowd out pasted text.
const SMALL_BODY: usize = 1 << 20;
const RESERVE: usize = 4 << 20;
/// The time for a whole body to arrive.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// The time for the next part of a body to arrive.
const PART_TIMEOUT: Duration = Duration::from_secs(10);
/// The time for the next part of a refused body, which is read only to be dropped.
const REFUSED_PART_TIMEOUT: Duration = Duration::from_secs(1);

/// A permit for each byte that is free.
pub struct BodyBudget(Arc<Semaphore>);

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the limit for this request is {} KiB", .0 >> 10)]
    TooLarge(usize),
    #[error("too many uploads are under way; try again shortly")]
    NoRoom,
    #[error("the upload was too slow")]
    Late,
    #[error("the upload broke off")]
    Broken,
}

struct Held {
    bytes: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

impl Default for BodyBudget {
    fn default() -> BodyBudget {
        BodyBudget(Arc::new(Semaphore::new(BUDGET)))
    }
}

impl BodyBudget {
    /// A whole body of at most `limit` bytes, which counts against the budget until it is dropped.
    pub async fn receive(&self, mut body: Body, limit: usize) -> Result<Bytes, BodyError> {
        let deadline = Instant::now() + BODY_TIMEOUT;
        let received = self.collect(&mut body, limit, deadline).await;
        if let Err(BodyError::TooLarge(_) | BodyError::NoRoom) = received {
            // A client that is cut off while it sends never reads why.
            while let Ok(Some(_)) = next_part(&mut body, REFUSED_PART_TIMEOUT, deadline).await {}
        }
        received
    }

    /// Counts a large answer against the budget until it is sent.
    pub fn hold(&self, mut bytes: Vec<u8>) -> Result<Bytes, BodyError> {
        bytes.shrink_to_fit();
        let _room = self.room(bytes.len())?;
        Ok(Bytes::from_owner(Held { bytes, _room }))
    }

    async fn collect(
        &self,
        body: &mut Body,
        limit: usize,
        deadline: Instant,
    ) -> Result<Bytes, BodyError> {
        // Room is taken at the start, so that uploads cannot each get half of what they need.
        let size = body.size_hint().exact().unwrap_or(limit as u64);
        let size = usize::try_from(size).ok().filter(|&size| size <= limit);
        let size = size.ok_or(BodyError::TooLarge(limit))?;
        let _room = self.room(size)?;
        let mut bytes = Vec::with_capacity(size);
        while let Some(part) = next_part(body, PART_TIMEOUT, deadline).await? {
            if bytes.len() + part.len() > size {
                return Err(BodyError::TooLarge(limit));
            }
            bytes.extend_from_slice(&part);
        }
        Ok(Bytes::from_owner(Held { bytes, _room }))
    }

    fn room(&self, size: usize) -> Result<OwnedSemaphorePermit, BodyError> {
        let fits = size <= SMALL_BODY || size + RESERVE <= self.0.available_permits();
        let size = u32::try_from(size).ok().filter(|_| fits);
        let room = size.and_then(|size| self.0.clone().try_acquire_many_owned(size).ok());
        room.ok_or(BodyError::NoRoom)
    }
}

/// The next part of a body, or `None` at its end.
async fn next_part(
    body: &mut Body,
    timeout: Duration,
    deadline: Instant,
) -> Result<Option<Bytes>, BodyError> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context));
    match timeout_at(deadline.min(Instant::now() + timeout), frame).await {
        Ok(Some(Ok(frame))) => Ok(Some(frame.into_data().unwrap_or_default())),
        Ok(Some(Err(_))) => Err(BodyError::Broken),
        Ok(None) => Ok(None),
        Err(_) => Err(BodyError::Late),
    }
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl IntoResponse for BodyError {
    fn into_response(self) -> Response {
        let (status, retry) = match self {
            BodyError::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, None),
            BodyError::NoRoom => (StatusCode::SERVICE_UNAVAILABLE, Some([(RETRY_AFTER, "5")])),
            BodyError::Late => (StatusCode::REQUEST_TIMEOUT, None),
            BodyError::Broken => (StatusCode::BAD_REQUEST, None),
        };
        (status, [(CONNECTION, "close")], retry, self.to_string()).into_response()
    }
}
