// Preloaded into the program under test, so that no name ever reaches a real resolver or leads off this machine.
const dns = require('node:dns');

const asked = new Set();

dns.lookup = (hostname, options, done) => {
  // `turncoat.test` is unknown the first time, and private from then on.
  const known = /^(localhost|inside\.test)$/.test(hostname) || (hostname === 'turncoat.test' && asked.has(hostname));
  asked.add(hostname);
  process.nextTick(() => {
    if (!known) done(Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), { code: 'ENOTFOUND' }));
    else if (options.all) done(null, [{ address: '127.0.0.1', family: 4 }]);
    else done(null, '127.0.0.1', 4);
  });
};
