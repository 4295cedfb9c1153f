// Move the progress bar, and go on to the result when the work has ended.

const bar = document.querySelector("[data-job]");

for (let pause = 60; ; pause = Math.min(pause * 1.3, 700)) {
  await new Promise((wake) => setTimeout(wake, pause));
  // A server that is restarting takes the work up again, so a failed request is no reason to stop.
  const job = await fetch(bar.dataset.job).then((reply) => reply.json()).catch(() => ({}));
  if (job.progress === null) break;
  if (job.progress) bar.value = job.progress;
}
location.replace(bar.dataset.afterwards);
