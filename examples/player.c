/* A blackjack player with only a socket and a JSON library. docs/protocol.md is all that it knows.
 *
 *     sudo apt install gcc libcjson-dev
 *     cc -o player examples/player.c -lcjson
 *     ./player NAME KEY [ROUNDS [ADDRESS [PORT [CODE]]]]
 *
 * KEY is a secret that you make up and keep. Without ADDRESS it finds the room by broadcast.
 */
#include <arpa/inet.h>
#include <cjson/cJSON.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static int udp, rounds_left;
static struct sockaddr_in room, sender;
static const char *name, *key, *code;
static char token[128];                           /* empty until we are welcomed, and after `rejoin` */
static long seat = -1, sitting, next_id, min_bet; /* from the welcome */
static long seq, head;                            /* the last event that we have, and the last that there is */
static long round_to_play, turn_to_play;          /* 0 where nothing is asked of us */
static const char *move;

static cJSON *field(const cJSON *object, const char *name) { return cJSON_GetObjectItem(object, name); }
static long number(const cJSON *object, const char *name) {
    return cJSON_IsNumber(field(object, name)) ? (long)field(object, name)->valuedouble : -1;
}
static const char *text(const cJSON *object, const char *name) {
    return cJSON_IsString(field(object, name)) ? field(object, name)->valuestring : "";
}
static int is(const cJSON *object, const char *name, const char *value) {
    return !strcmp(text(object, name), value);
}
static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void see(const cJSON *event) {
    if (is(event, "type", "round_opened")) {
        round_to_play = number(event, "round");
    } else if (is(event, "type", "turn")) {
        const cJSON *action;
        turn_to_play = number(event, "seat") == seat ? number(event, "seq") : 0;
        move = number(event, "total") < 17 ? "hit" : "stand";
        cJSON_ArrayForEach(action, field(event, "actions"))
            if (!strcmp(action->valuestring, "decline")) move = "decline";
    } else if (is(event, "type", "settled") && number(event, "sitting") == sitting) {
        printf("Round %ld: %+ld, and now %ld chips\n", number(event, "round"), number(event, "net"),
               number(event, "chips"));
        rounds_left--;
    } else if (is(event, "type", "left") && number(event, "sitting") == sitting && rounds_left > 0) {
        fail("The seat is gone.");
    }
}

/* The next message, which lasts until the next call; or NULL after that much silence.
 * Events are taken only in order. After a lost one, seq stays below head until a `sync` brings it. */
static const cJSON *receive(int milliseconds) {
    static cJSON *message;
    const cJSON *event;
    char data[1200];
    socklen_t size = sizeof sender;
    if (poll(&(struct pollfd){.fd = udp, .events = POLLIN}, 1, milliseconds) < 1) return NULL;
    ssize_t length = recvfrom(udp, data, sizeof data, 0, (struct sockaddr *)&sender, &size);
    cJSON_Delete(message);
    message = cJSON_ParseWithLength(data, length > 0 ? length : 0);
    if (is(message, "code", "replaced")) fail(text(message, "message"));
    if (is(message, "code", "rejoin")) token[0] = 0;
    if (token[0] && number(message, "head") > head) head = number(message, "head");
    cJSON_ArrayForEach(event, field(message, "events"))
        if (token[0] && number(event, "seq") == seq + 1) seq++, see(event);
    return message;
}

/* Sends a request until it is answered, and frees it. NULL means that the room has forgotten our token. */
static const cJSON *ask(cJSON *request) {
    const char *label = field(request, "xid") ? "xid" : field(request, "id") ? "id" : NULL;
    char *data = cJSON_PrintUnformatted(request);
    const cJSON *reply = NULL;
    for (int tries = 0; !reply && (token[0] || !field(request, "token")); tries++) {
        if (tries == 60) fail("No room answers.");
        sendto(udp, data, strlen(data), 0, (struct sockaddr *)&room, sizeof room);
        while ((reply = receive(tries < 10 ? 100 : 1000))) {
            int answers = label ? cJSON_Compare(field(reply, label), field(request, label), 1)
                                : is(reply, "op", "events");
            if (answers && !is(reply, "code", "busy") && !is(reply, "code", "rejoin")) break;
        }
    }
    free(data);
    cJSON_Delete(request);
    return reply;
}

static cJSON *with_text(cJSON *request, const char *name, const char *value) {
    cJSON_AddStringToObject(request, name, value);
    return request;
}
static cJSON *with_number(cJSON *request, const char *name, long value) {
    cJSON_AddNumberToObject(request, name, value);
    return request;
}
static cJSON *opening(const char *op) {
    char xid[32];
    snprintf(xid, sizeof xid, "%lx%lx", random(), random());
    return with_number(with_text(with_text(cJSON_CreateObject(), "op", op), "xid", xid), "v", 1);
}
static cJSON *seated(const char *op) {
    return with_text(with_text(cJSON_CreateObject(), "op", op), "token", token);
}

/* A command names its round or turn, so one that comes too late, or twice, is refused and does no harm. */
static int command(cJSON *request) {
    const cJSON *reply = ask(with_number(request, "id", next_id++));
    if (is(reply, "code", "no_funds") || is(reply, "code", "not_seated")) fail(text(reply, "message"));
    return reply != NULL;
}

/* Joining again resumes the seat, which is all that it takes to outlive a restart of the room. */
static void sit_down(void) {
    char pad[401] = {0};
    const cJSON *reply = ask(with_text(opening("discover"), "pad", memset(pad, '.', 400)));
    cJSON *join = with_text(opening("join"), "cookie", text(reply, "cookie"));
    room = sender;
    with_text(with_text(with_text(join, "name", name), "key", key), "rules", "vegas");
    if (code) with_text(join, "code", code);
    cJSON_AddBoolToObject(join, "resume", seat >= 0);
    reply = ask(join);
    if (is(reply, "code", "cookie")) return;
    if (is(reply, "code", "not_seated") && rounds_left <= 0) exit(0);
    if (!is(reply, "op", "welcome")) fail(text(reply, "message"));
    if (seat < 0) seq = number(reply, "after");
    seat = number(reply, "seat"), head = number(reply, "head"), next_id = number(reply, "next_id");
    sitting = number(reply, "sitting"), min_bet = number(field(reply, "rule_set"), "min_bet");
    snprintf(token, sizeof token, "%s", text(reply, "token"));
}

/* The network's own broadcast address: 255.255.255.255 goes nowhere from a machine without a gateway. */
static const char *broadcast_address(void) {
    struct ifaddrs *own = NULL;
    for (getifaddrs(&own); own; own = own->ifa_next)
        if (own->ifa_addr && own->ifa_addr->sa_family == AF_INET && own->ifa_flags & IFF_BROADCAST)
            return inet_ntoa(((struct sockaddr_in *)own->ifa_broadaddr)->sin_addr);
    return "127.0.0.1";
}

int main(int count, char **words) {
    if (count < 3) fail("Usage: player NAME KEY [ROUNDS [ADDRESS [PORT [CODE]]]]");
    name = words[1], key = words[2], code = count > 6 ? words[6] : NULL;
    rounds_left = count > 3 ? atoi(words[3]) : 5;
    room.sin_family = AF_INET, room.sin_port = htons(count > 5 ? atoi(words[5]) : 2121);
    if (!inet_aton(count > 4 ? words[4] : broadcast_address(), &room.sin_addr)) fail("That is no address.");
    udp = socket(AF_INET, SOCK_DGRAM, 0);
    setsockopt(udp, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
    setvbuf(stdout, NULL, _IOLBF, 0);
    srandom(time(NULL) ^ getpid() << 16);

    for (;;) {
        long round = round_to_play, turn = turn_to_play; /* the answer may bring the next */
        if (!token[0]) {
            sit_down();
        } else if (seq < head) {
            ask(with_number(seated("sync"), "after", seq));
        } else if (rounds_left <= 0) {
            if (command(seated("leave"))) return 0;
        } else if (turn) {
            if (command(with_number(seated(move), "turn", turn)) && turn == turn_to_play) turn_to_play = 0;
        } else if (round) {
            cJSON *ready = with_number(with_number(seated("ready"), "round", round), "bet", min_bet);
            if (command(ready) && round == round_to_play) round_to_play = 0;
        } else if (!receive(1000)) { /* silence may mean that the newest push was lost */
            ask(with_number(seated("sync"), "after", seq));
        }
    }
}
