CREATE TABLE "tenant_settings" (
	"tenant_id" text NOT NULL,
	"name" text NOT NULL,
	"encrypted_value" text NOT NULL,
	CONSTRAINT "tenant_settings_tenant_id_name_pk" PRIMARY KEY("tenant_id","name")
);
--> statement-breakpoint
ALTER TABLE "tenant_settings" ADD CONSTRAINT "tenant_settings_tenant_id_tenants_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "public"."tenants"("id") ON DELETE no action ON UPDATE no action;