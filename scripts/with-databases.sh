#!/usr/bin/env bash
# Runs a command with its own PostgreSQL, MariaDB and MongoDB on 127.0.0.1, and then removes them.
# Usage: scripts/with-databases.sh npm run test:all
set -euo pipefail

if (($# == 0)); then
  echo "Usage: $0 COMMAND [ARGUMENT...]" >&2
  exit 2
fi

# Debian keeps the servers off an ordinary user's PATH.
search_path=$PATH:/usr/sbin:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
for program in initdb postgres mariadb-install-db mariadbd mongod openssl node; do
  if ! PATH=$search_path command -v "$program" >/dev/null; then
    echo "$program is not on PATH. See docs/catalog-databases.md#running-the-tests." >&2
    exit 2
  fi
done

folder=$(mktemp -d "${TMPDIR:-/tmp}/chatshop-databases.XXXXXX")
servers=()
command_pid=

clean_up() {
  trap '' INT TERM HUP
  [[ -z $command_pid ]] || kill "$command_pid" 2>/dev/null || true
  # PostgreSQL, the first, takes TERM to mean waiting for its clients.
  [[ -z ${servers[0]:-} ]] || kill -INT "${servers[0]}" 2>/dev/null || true
  for pid in "${servers[@]}"; do kill "$pid" 2>/dev/null || true; done
  wait
  rm -rf "$folder"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

read -r postgres_port mariadb_port mongodb_port < <(node -e '
  const servers = [1, 2, 3].map(() => net.createServer().listen(0, "127.0.0.1"));
  Promise.all(servers.map((server) => events.once(server, "listening"))).then(() => {
    console.log(servers.map((server) => server.address().port).join(" "));
    servers.forEach((server) => server.close());
  });')

password=$(openssl rand -hex 16)
echo "$password" >"$folder/password"
openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost \
  -keyout "$folder/key.pem" -out "$folder/certificate.pem" 2>/dev/null
cat "$folder/key.pem" "$folder/certificate.pem" >"$folder/both.pem"
chmod 600 "$folder/key.pem"
echo "CREATE USER admin@'127.0.0.1' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO admin@'127.0.0.1' WITH GRANT OPTION;" >"$folder/init.sql"

# PostgreSQL refuses to run as root.
as_owner=()
if ((EUID == 0)); then
  chown -R nobody "$folder"
  as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi

# Each ends in exec, so that the pid of its background job is the server's.
run_postgres() {
  "${as_owner[@]}" initdb -D postgres -U admin -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync
  exec "${as_owner[@]}" postgres -D postgres -h 127.0.0.1 -p "$postgres_port" -k '' -c fsync=off \
    -c ssl=on -c ssl_cert_file="$folder/certificate.pem" -c ssl_key_file="$folder/key.pem"
}

run_mariadb() {
  local options=(--no-defaults --datadir="$folder/mariadb" --skip-name-resolve --innodb-log-file-size=8M)
  "${as_owner[@]}" mariadb-install-db "${options[@]}" --skip-test-db
  exec "${as_owner[@]}" mariadbd "${options[@]}" --bind-address=127.0.0.1 --port="$mariadb_port" \
    --socket="$folder/mariadb.sock" --pid-file="$folder/mariadb.pid" --init-file="$folder/init.sql" \
    --character-set-server=utf8mb4 --ssl-cert="$folder/certificate.pem" --ssl-key="$folder/key.pem"
}

run_mongodb() {
  mkdir mongodb
  exec mongod --dbpath mongodb --bind_ip 127.0.0.1 --port "$mongodb_port" --nounixsocket --auth \
    --wiredTigerCacheSizeGB 0.25 --tlsMode allowTLS --tlsCertificateKeyFile both.pem \
    --tlsCAFile certificate.pem --tlsAllowConnectionsWithoutCertificates
}

names=(postgres mariadb mongodb)
for name in "${names[@]}"; do
  # With the trap, a job that is still making its data folder ends after that, not in the middle.
  (trap exit TERM && cd "$folder" && export PATH=$search_path TMPDIR=$folder && "run_$name") >"$folder/$name.log" 2>&1 </dev/null &
  servers+=($!)
done

ready=('ready to accept connections' 'ready for connections' 'Waiting for connections')
for index in "${!names[@]}"; do
  log=$folder/${names[index]}.log
  until grep -qs "${ready[index]}" "$log"; do
    if ! kill -0 "${servers[index]}" 2>/dev/null || ((SECONDS > 180)); then
      echo "${names[index]} did not start:" >&2
      tail -n 20 "$log" >&2
      exit 1
    fi
    sleep 0.2
  done
done

# MongoDB lets a client on its own machine create the first user.
(cd "$(dirname "$0")/.." && PASSWORD=$password node -e '
  const client = new (require("mongodb").MongoClient)(process.argv[1]);
  const user = { createUser: "admin", pwd: process.env.PASSWORD, roles: ["root"] };
  client.db("admin").command(user).finally(() => client.close());
' "mongodb://127.0.0.1:$mongodb_port/?directConnection=true")

export CHATSHOP_TEST_POSTGRESQL_URL="postgresql://admin:$password@127.0.0.1:$postgres_port/postgres"
export CHATSHOP_TEST_MYSQL_URL="mysql://admin:$password@127.0.0.1:$mariadb_port"
export CHATSHOP_TEST_MONGODB_URL="mongodb://admin:$password@127.0.0.1:$mongodb_port/?directConnection=true"
export CHATSHOP_TEST_DATABASE_CERTIFICATE=$folder/certificate.pem

# In the background, because the shell runs no trap while it waits for a foreground command.
"$@" <&0 &
command_pid=$!
status=0
wait "$command_pid" || status=$?
command_pid=
exit "$status"
