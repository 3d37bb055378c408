"""Every setting, read from the environment. With none set: SQLite, a worker inside the server, and loopback only."""

import os
from pathlib import Path

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from essaygrader.environment import data_folder
from essaygrader.network import shared_hosts, verifying
from essaygrader.privacy import is_worth_logging, keep_to_owner, stored_secret

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA = data_folder()
keep_to_owner(DATA)

PRODUCTION = os.environ.get("ESSAYGRADER_PRODUCTION") == "1"
DEBUG = os.environ.get("ESSAYGRADER_DEBUG") == "1" and not PRODUCTION

SECRET_KEY = os.environ.get("ESSAYGRADER_SECRET_KEY", "")
NAMED_HOSTS = os.environ.get("ESSAYGRADER_HOSTS", "").replace(",", " ").split()
if PRODUCTION and (len(SECRET_KEY) < 50 or not NAMED_HOSTS):
    raise ImproperlyConfigured(
        "Production needs ESSAYGRADER_SECRET_KEY (at least 50 random characters) "
        "and ESSAYGRADER_HOSTS (the site's host names)."
    )
SECRET_KEY = SECRET_KEY or stored_secret(DATA)

LISTEN = os.environ.get("ESSAYGRADER_LISTEN", "127.0.0.1")
SHARED_HOSTS = NAMED_HOSTS or shared_hosts(LISTEN)
ALLOWED_HOSTS = [*SHARED_HOSTS, "127.0.0.1", "localhost", "[::1]"]

# In production a proxy serves HTTPS. Only this address is believed about a visitor's address and scheme.
PROXY = os.environ.get("ESSAYGRADER_PROXY", "127.0.0.1") if PRODUCTION else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = PRODUCTION
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = PRODUCTION
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if PRODUCTION else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # School computers are shared.

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "essaygrader.accounts",
    "essaygrader.history",
    "essaygrader.exams",
    "essaygrader.marking",
    "essaygrader.term",
    "essaygrader.intake",
    "essaygrader.intake.scans",
    "essaygrader.autoscore",
    "essaygrader.results",
    "essaygrader.operations",
    "essaygrader.pages",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "essaygrader.pages.body_limits.BodyLimits",
    "django.middleware.csrf.CsrfViewMiddleware",  # It parses the body, so it comes after those that may refuse it.
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "essaygrader.pages.middleware.private_pages",
    "essaygrader.pages.once.ActOnce",
    "essaygrader.pages.middleware.DomainErrors",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "essaygrader.pages.urls"
FORM_RENDERER = "essaygrader.pages.templatetags.layout.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "essaygrader.pages.templatetags.layout",
                "essaygrader.pages.templatetags.tickets",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config(conn_max_age=60, conn_health_checks=True)}
    if "postgresql" not in DATABASES["default"]["ENGINE"]:
        raise ImproperlyConfigured("DATABASE_URL must begin with postgresql://. Leave it unset for SQLite.")
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(DATA / "essaygrader.sqlite3"),
            "CONN_MAX_AGE": 60,
            "OPTIONS": {
                # Readers never wait, and a deleted exam's essays do not linger in the file.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
                # Writers queue up instead of failing at once with "database is locked".
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    }

DAILY_BACKUPS = int(os.environ.get("ESSAYGRADER_DAILY_BACKUPS") or 7)
if DAILY_BACKUPS < 0:
    raise ImproperlyConfigured("ESSAYGRADER_DAILY_BACKUPS is how many to keep, or 0 for none.")

REDIS_URL = verifying(os.environ.get("REDIS_URL", ""))
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must begin with redis:// or rediss://.")
CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0} if REDIS_URL else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False  # Workers find unsent jobs in the database.
CELERY_TASK_IGNORE_RESULT = True
# A solo worker reads a message only when it is free, so it needs no limit. With one, an acknowledgement that is lost
# as Redis goes down would fill its only slot for ever.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
WORKER_TIMEOUT = float(os.environ.get("ESSAYGRADER_WORKER_TIMEOUT", "30"))  # Seconds of silence that mean it has died.

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # The address alone would lock out a whole school.
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "everyone/locked_out.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

# A class arrives as hundreds of files in one request. `pages.body_limits` allows other requests far less.
DATA_UPLOAD_MAX_NUMBER_FILES = DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 60 * 2**20

LANGUAGE_CODE = "ja"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = os.environ.get("ESSAYGRADER_TIME_ZONE", "Asia/Tokyo")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"log": {} if DEBUG else {"()": "essaygrader.privacy.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "log", "filters": [is_worth_logging]}},
    "root": {"handlers": ["console"], "level": "ERROR"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "essaygrader": {"level": "WARNING"},
        "celery.worker.consumer": {"level": "CRITICAL"},  # It would note every attempt to reconnect.
    },
}
