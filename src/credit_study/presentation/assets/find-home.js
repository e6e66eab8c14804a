// The 404 page is served at any depth. The site's root is the nearest folder with its data files.
(async () => {
  const folders = location.protocol === "file:" ? [] : location.pathname.split("/").slice(0, -1);
  for (; folders.length; folders.pop()) {
    const root = `${location.origin}${folders.join("/")}/`;
    if ((await fetch(`${root}model_info.json`, { method: "HEAD" })).ok) {
      document.getElementById("home").href = root;
      return;
    }
  }
})();
