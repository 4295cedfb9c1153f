// Move the progress bar, and go on to the result when the work has ended.

const bar = document.querySelector("[data-job]");

async function look(pause) {
  // A server that is restarting takes the work up again, so a failed request is no reason to stop.
  const job = await fetch(bar.dataset.job).then((reply) => reply.json()).catch(() => ({}));
  if (job.progress === null) return location.replace(bar.dataset.afterwards);
  if (job.progress) bar.value = job.progress;
  if ("compiling" in job) document.getElementById("compiling").hidden = !job.compiling;
  setTimeout(look, pause, Math.min(pause * 1.3, 700));
}

document.getElementById("refresh").hidden = true;
setTimeout(look, 60, 80);
